"""How does imagined experience speed up learning?"""
