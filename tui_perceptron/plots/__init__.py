"""Results as plotext figures, for the app, the commands and the reports."""
