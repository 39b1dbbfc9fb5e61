"""Place texts on a scale. `run.scale_texts` is the way in; each method has a file for its mathematics."""
