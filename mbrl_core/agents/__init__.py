"""Agents act in a world, learn from it and plan."""
