"""One rule for each written form. `languages/es/writing.py` gives their order."""
