"""Name camps: articles → people → mentions → evidence about pairs → camps, and the reasons for them."""

from polscale_core.analysis.camps.accuracy import Accuracy, accuracy_against, slider_map
from polscale_core.analysis.camps.coverage import (
    mentions_by_outlet,
    mentions_over_time,
    sides_by_outlet,
    sides_over_time,
)
from polscale_core.analysis.camps.evidence import (
    allies_and_opponents,
    dropped_blocks,
    passages_about,
    suggested_camp_words,
    typical_passages,
    typical_words,
)
from polscale_core.analysis.camps.split import STABLE, NameSplit, split_names
from polscale_core.people.edits import edits_adding, edits_from_table, name_table
from polscale_core.people.lists import LIST_COLUMNS, edits_from_list, with_list
from polscale_core.settings.names import (
    BLOCKS,
    MOST_AXES,
    MOST_CAMPS,
    MOST_NAMES,
    Camp,
    NameEdit,
    NameSettings,
)

__all__ = [
    "BLOCKS",
    "LIST_COLUMNS",
    "MOST_AXES",
    "MOST_CAMPS",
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
    "edits_adding",
    "edits_from_list",
    "edits_from_table",
    "mentions_by_outlet",
    "mentions_over_time",
    "name_table",
    "passages_about",
    "sides_by_outlet",
    "sides_over_time",
    "slider_map",
    "split_names",
    "suggested_camp_words",
    "typical_passages",
    "typical_words",
    "with_list",
]
