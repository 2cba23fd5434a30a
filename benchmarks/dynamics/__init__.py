"""Control with a learned model, from states and from pixels."""
