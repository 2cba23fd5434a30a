"""Regression that says how sure it is."""
