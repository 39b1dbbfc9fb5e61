"""What the analyst can choose, with each default written once."""
