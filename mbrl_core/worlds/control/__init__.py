"""Systems with continuous states."""
