"""Signing with a recording that a partner made."""
