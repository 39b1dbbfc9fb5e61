"""Commands that rebuild the weights in assets/."""
