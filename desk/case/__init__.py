"""One signature on one screen."""
