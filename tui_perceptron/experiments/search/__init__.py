"""Improve: the search for derived inputs."""
