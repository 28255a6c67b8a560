"""Plots of results, and their renderers for the terminal and for image files."""
