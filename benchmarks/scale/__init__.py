"""What a signature costs on the production parts, and how that grows."""
