"""The shell, the link, the charts and the player that every page is built from."""
