"""The files that are kept on disk: models, weights and the app's work."""
