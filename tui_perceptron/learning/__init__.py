"""How weights are found. Start at rule.py."""
