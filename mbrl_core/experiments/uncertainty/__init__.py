"""Does the model know what it doesn't know?"""
