"""Counts in messages and names."""

from itertools import chain, count

_IRREGULAR = {"person": "people", "party": "parties", "speech": "speeches"}


def plural(noun: str, number: int) -> str:
    return noun if number == 1 else _IRREGULAR.get(noun, f"{noun}s")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {plural(noun, number)}"


def numbered(names: dict[str, str]) -> dict[str, str]:
    """Namesakes told apart in their order: "Tax", "Tax (2)"."""
    keys: dict[str, str] = {}
    for key, name in names.items():
        tries = chain([name], (f"{name} ({number})" for number in count(2)))
        keys[next(each for each in tries if each not in keys)] = key
    return {key: name for name, key in keys.items()}
