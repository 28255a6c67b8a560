"""What the tabs show. A panel is given the state, and posts intents to change it."""
