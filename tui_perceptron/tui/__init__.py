"""The app. What is imported before the first paint must not need NumPy."""
