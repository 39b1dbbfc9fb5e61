"""The choices that users have, with the words that they see. It imports nothing, so `--help` is instant."""

METHODS = {
    "semantic": "By meaning",
    "wordfish": "Wordfish",
    "wordshoal": "Wordshoal",
    "wordscores": "Wordscores",
}
MEASURES = {"aggregation": "Overall vocabulary", "alignment": "Word by word", "passage": "Whole passages"}
ISSUES = {
    "immigration": "Immigration",
    "environment": "Environment",
    "redistribution": "Redistribution",
    "law-and-order": "Law and order",
    "religion": "Religion and morality",
}
DIMENSIONS = {
    "left-right": "Left–right",
    "economic": "Economic",
    "social": "Social",
    "eu": "EU integration",
    **ISSUES,
    "auto": "Let the texts decide",
}
KEYWORDS = {
    "also_words": "Also count passages with",
    "only_words": "Count only passages with",
    "never_words": "Never count passages with",
}
BUILT_IN_NAMES = tuple(name for name in DIMENSIONS if name != "auto")


def score_range(dimension: str) -> tuple[int, int]:
    """The ends of the expert survey's scale."""
    return (1, 7) if dimension == "eu" else (0, 10)
