"""Why did the search go there?"""
