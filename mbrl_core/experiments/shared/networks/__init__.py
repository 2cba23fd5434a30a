"""What the pages of self-play networks share: the choice of a network, its search, and its training."""
