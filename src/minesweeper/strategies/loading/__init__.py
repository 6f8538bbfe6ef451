"""Finding a strategy by name, in a module or in a file."""
