"""A trained layer: its answers, its scores and its equation."""
