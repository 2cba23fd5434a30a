"""Rollouts, tree search and minimax."""
