"""Observers that ship with the library."""
