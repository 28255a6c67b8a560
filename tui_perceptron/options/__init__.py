"""What a user can say, each option declared once. Nothing here needs NumPy."""
