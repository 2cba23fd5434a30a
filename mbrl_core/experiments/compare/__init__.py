"""When is a model worth it?"""
