"""One script a page. What they share is in `shell`."""
