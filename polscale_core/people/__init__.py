"""Articles give people and their mentions."""
