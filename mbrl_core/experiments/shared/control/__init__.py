"""What the topics about continuous control share: their tasks, the phase portrait and the systems' pictures."""
