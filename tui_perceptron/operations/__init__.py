"""Each thing that a user can have done, written once for the app, the commands and Python."""
