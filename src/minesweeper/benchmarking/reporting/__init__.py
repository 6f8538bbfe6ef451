"""From the games of a benchmark to its report."""
