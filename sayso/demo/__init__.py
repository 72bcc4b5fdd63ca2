"""`sayso demo`: four calls through the real thing, in synthetic voices."""
