"""Whose voice is it?"""
