"""Fraud that a voice match misses: replays, a second voice, and one voice under several names."""
