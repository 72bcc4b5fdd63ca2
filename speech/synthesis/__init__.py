"""Text to speech: from spoken words to phonemes, and through a published neural voice to telephone audio."""
