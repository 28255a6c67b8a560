"""Tables in, models in and out, exports, and the app's saved work."""
