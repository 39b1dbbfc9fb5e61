"""Pretrained models: fetching them once, and running them."""
