"""Letting a strategy play, and checking that it keeps to the protocol."""
