"""Feature families, one to a file."""
