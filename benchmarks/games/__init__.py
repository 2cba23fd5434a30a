"""Search and self-play."""
