"""Bytes and Python's containers to a table: one file a format. It knows no model."""
