"""The one test of script: patterns that match one character, to search with or to build on."""

import re

UNSPACED_LANGUAGES = frozenset({"zh", "ja", "th", "lo", "km", "my"})

HAN = re.compile("[\u3400-\u9fff]")
UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\u9fff\uff00-\uff65]")
"""The letters and punctuation of the languages that put no spaces between their words."""
RIGHT_TO_LEFT = re.compile("[\u0590-\u06ff\u0750-\u077f\ufb1d-\ufdcf\ufdf0-\ufdff\ufe70-\ufefc]")
"""Hebrew and Arabic, with their shaped forms."""
