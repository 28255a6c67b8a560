"""The Python interface: keywords in, and findings out as words."""
