"""What is done with a study: its results, its report, sharing it and deleting it."""
