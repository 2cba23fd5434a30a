"""The tabular worlds that the pages offer."""
