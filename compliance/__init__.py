"""Were the words said?"""
