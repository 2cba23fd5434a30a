"""Python computes, the browser plays. This is the player, and the session that answers it in any host."""
