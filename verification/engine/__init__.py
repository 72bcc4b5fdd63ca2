"""The mathematics of the voice check. No Django here."""
