"""The choices that users have, with the words that they see. It imports nothing, so `--help` is instant."""

METHODS = {
    "semantic": "By meaning",
    "wordfish": "Wordfish",
    "wordshoal": "Wordshoal",
    "wordscores": "Wordscores",
}
MEASURES = {"aggregation": "Overall vocabulary", "alignment": "Word by word", "passage": "Whole passages"}
DIMENSIONS = {
    "left-right": "Left–right",
    "economic": "Economic",
    "social": "Social",
    "eu": "EU integration",
    "auto": "Let the texts decide",
}
KEYWORDS = {
    "also_words": "Also count passages with",
    "only_words": "Count only passages with",
    "never_words": "Never count passages with",
}
