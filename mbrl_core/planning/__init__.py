"""Given a model, true or learned, decide what to do."""
