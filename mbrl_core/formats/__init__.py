"""What people bring and take away: mazes, tables, game records, weights and links."""
