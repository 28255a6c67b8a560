"""All wording: sentences, grids and documents, for every front end."""
