"""Evidence that stands alone: the sealed PDF, its certificate, addenda and the bundle."""
