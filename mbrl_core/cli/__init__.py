"""The `mbrl-explorer` command."""
