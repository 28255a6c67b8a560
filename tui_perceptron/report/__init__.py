"""Results as sentences, tables and documents, shared by the app and the commands."""
