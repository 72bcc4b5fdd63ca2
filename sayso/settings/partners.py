"""Limits on partners, and the messages sent for them."""
