"""Optimising a sequence of actions."""
