"""A corpus and settings give a result."""
