"""One folder a topic: its settings, run, lesson, claims, export and scenes."""
