"""How do you plan from pixels?"""
