"""Results in words: phrases, sentences, grids and documents, for every front end."""
