"""Facts about the files of the Chapel Hill Expert Survey, from its codebooks."""

# The column for each built-in dimension.
USUAL_COLUMNS = {
    "left-right": "lrgen",
    "economic": "lrecon",
    "social": "galtan",
    "eu": "eu_position",
    "immigration": "immigrate_policy",
    "environment": "environment",
    "redistribution": "redistribution",
    "law-and-order": "civlib_laworder",
    "religion": "religious_principles",
}

# The files give a country as a number, a short form or a name. Several short forms are another country's ISO code.
_COUNTRIES = """
BE 1 be, DK 2 dk, DE 3 ge, GR 4 gr, ES 5 esp, FR 6 fr, IE 7 irl, IT 8 it, NL 10 nl, GB 11 uk, PT 12 por, AT 13 aus,
FI 14 fin, SE 16 sv, BG 20 bul, CZ 21 cz, EE 22 est, HU 23 hun, LV 24 lat, LT 25 lith, PL 26 pol, RO 27 rom, SK 28 slo,
SI 29 sle, HR 31 cro, TR 34 tur, NO 35 nor, CH 36 swi, MT 37 mal, LU 38 lux, CY 40 cyp, IS 45 ice
"""
COUNTRY_CODES = {form: code for code, *forms in map(str.split, _COUNTRIES.split(",")) for form in forms}
