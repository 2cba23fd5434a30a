"""What do the networks add to search?"""
