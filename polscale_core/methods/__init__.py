"""The mathematics, on arrays: a file for each published method."""
