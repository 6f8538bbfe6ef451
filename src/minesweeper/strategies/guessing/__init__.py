"""The ideas behind a good guess, one to a module. ``strategies.lookahead`` puts them in order."""
