"""What each command does: the public API."""
