"""Word vectors: the encoder's own, or the analyst's."""
