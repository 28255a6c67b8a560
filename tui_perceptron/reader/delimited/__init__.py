"""Cells between separators: the guess at the layout, then the rows."""
