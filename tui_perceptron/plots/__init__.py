"""Results as figures, and their drawing as text."""
