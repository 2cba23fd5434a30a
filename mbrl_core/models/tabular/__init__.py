"""Models of a finite world."""
