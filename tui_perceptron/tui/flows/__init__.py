"""What each action does, from the key to the change of state."""
