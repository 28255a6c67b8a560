"""What is kept on disk: models, weights and the app's work."""
