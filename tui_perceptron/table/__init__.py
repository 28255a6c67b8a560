"""A table in memory, its roles and splits, and the recipe that turns columns into inputs."""
