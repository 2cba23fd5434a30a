"""Widgets, pasting and uploads."""
