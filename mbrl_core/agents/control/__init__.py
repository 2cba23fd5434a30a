"""Agents that plan in learned dynamics."""
