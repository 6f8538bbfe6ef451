"""Playing the games of a benchmark: here, in processes of its own, or on an executor."""
