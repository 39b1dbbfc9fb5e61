"""A study: the texts, edits and settings of one piece of work, and its file."""
