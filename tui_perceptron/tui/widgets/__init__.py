"""The parts of the window that are there from the first paint, and those that panels share."""
