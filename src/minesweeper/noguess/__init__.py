"""Dealing boards that can be cleared without a guess."""
