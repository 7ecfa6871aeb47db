"""Scripts that measure accuracy, speed and memory against the project's targets."""
