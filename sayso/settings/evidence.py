"""The seal and its timestamp."""
