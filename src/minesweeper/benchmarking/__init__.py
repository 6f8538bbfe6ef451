"""Measuring strategies on the same boards."""
