"""The command line. Commands import what they need when they run, so the light ones start at once."""
