"""`sayso demo`: calls through the real thing, in synthetic voices."""
