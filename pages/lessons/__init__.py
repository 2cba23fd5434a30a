"""What the pages teach with: presets, tours, exercises and prose. No answer to an exercise is written down here."""
