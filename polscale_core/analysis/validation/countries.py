"""A country's ISO code, from any way of writing it."""

from functools import lru_cache

from polscale_core.analysis.validation.party_names import name_key

# Still in common use, but no longer in Unicode's list.
_OLDER_NAMES = {"czechrepublic": "CZ", "turkey": "TR", "greatbritain": "GB", "thenetherlands": "NL"}


@lru_cache(maxsize=8)
def country_codes(languages: frozenset[str]) -> dict[str, str]:
    """The two-letter code for the `name_key` of each ISO code, and of each name in English and `languages`."""
    from babel import Locale, localedata
    from babel.core import get_global

    codes = dict(_OLDER_NAMES)
    for language in filter(localedata.exists, [*sorted(languages), "en"]):
        codes |= {name_key(name): code for code, name in Locale(language).territories.items()}
    aliases = get_global("territory_aliases").items()
    codes |= {name_key(alias): now[0] for alias, now in aliases if len(now) == 1}
    return codes | {code.lower(): code for code in map(str, Locale("en").territories)}


def country_name(code: str) -> str:
    from babel import Locale

    return str(Locale("en").territories.get(code, code.title()))
