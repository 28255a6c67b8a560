"""Results as phrases, sentences, grids and documents, for every front end."""
