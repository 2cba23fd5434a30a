"""Models that are learned from experience."""
