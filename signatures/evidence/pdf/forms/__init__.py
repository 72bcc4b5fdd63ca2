"""A PDF's form: filling it at sending, finding where each signer signs, and marking it at sealing."""
