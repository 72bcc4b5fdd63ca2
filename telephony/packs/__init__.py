"""Prompt packs: a language is a folder of recordings. `en` is the one that Sayso ships."""
