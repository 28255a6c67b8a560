"""A model as code that needs nothing of this package."""
