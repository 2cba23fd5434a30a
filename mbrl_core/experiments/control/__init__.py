"""How few real steps does it take to control a system?"""
