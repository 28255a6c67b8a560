"""The mathematics. Nothing here reads a file, prints or knows about a screen."""
