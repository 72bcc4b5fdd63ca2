"""What signers meet: the dialogue and the transports that carry it."""
