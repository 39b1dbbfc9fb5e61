"""Checks that need real corpora or a quiet machine, and so are not tests."""
