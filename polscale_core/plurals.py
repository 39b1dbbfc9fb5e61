"""Counts in messages."""

_IRREGULAR = {"person": "people", "party": "parties", "speech": "speeches"}


def plural(noun: str, number: int) -> str:
    return noun if number == 1 else _IRREGULAR.get(noun, f"{noun}s")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {plural(noun, number)}"
