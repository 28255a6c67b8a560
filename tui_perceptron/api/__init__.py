"""The Python interface, which takes options as keywords and gives findings as text."""
