"""The agents, and how to find one by name."""
