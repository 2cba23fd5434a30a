"""Positions, searches and games, as the pages show them."""
