"""Exports a model as standalone source code."""
