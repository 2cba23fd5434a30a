"""True worlds: mazes, games and control tasks."""
