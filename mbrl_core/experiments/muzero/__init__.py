"""What must a model get right?"""
