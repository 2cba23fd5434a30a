"""Can a policy learn inside the model?"""
