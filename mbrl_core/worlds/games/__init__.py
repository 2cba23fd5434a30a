"""Board games, and an MDP played as one."""
