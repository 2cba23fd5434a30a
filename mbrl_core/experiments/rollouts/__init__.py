"""Can random play choose a good move?"""
