"""Mazes, and Gymnasium's tables."""
