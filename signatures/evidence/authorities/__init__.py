"""What outside authorities vouch for: the time, and that a seal has not been revoked."""
