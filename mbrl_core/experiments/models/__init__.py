"""What does the agent believe, and what happens when it trusts that?"""
