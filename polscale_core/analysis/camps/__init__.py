"""Name camps: articles → people → mentions → evidence about pairs → two sides, and the reasons for them."""

from polscale_core.analysis.camps.accuracy import Accuracy, accuracy_against, slider_map
from polscale_core.analysis.camps.evidence import (
    allies_and_opponents,
    dropped_blocks,
    mentions_over_time,
    passages_about,
    suggested_camp_words,
    typical_passages,
    typical_words,
)
from polscale_core.analysis.camps.split import STABLE, NameSplit, split_names
from polscale_core.people.edits import LIST_COLUMNS, edits_from_list, edits_from_table, name_table
from polscale_core.settings.names import BLOCKS, MOST_AXES, MOST_NAMES, Camp, NameEdit, NameSettings

__all__ = [
    "BLOCKS",
    "LIST_COLUMNS",
    "MOST_AXES",
    "MOST_NAMES",
    "STABLE",
    "Accuracy",
    "Camp",
    "NameEdit",
    "NameSettings",
    "NameSplit",
    "accuracy_against",
    "allies_and_opponents",
    "dropped_blocks",
    "edits_from_list",
    "edits_from_table",
    "mentions_over_time",
    "name_table",
    "passages_about",
    "slider_map",
    "split_names",
    "suggested_camp_words",
    "typical_passages",
    "typical_words",
]
