"""The results file, from which a benchmark resumes."""
