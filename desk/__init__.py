"""What staff see: the admin and the review queue."""
