"""Check a scale against known positions."""
