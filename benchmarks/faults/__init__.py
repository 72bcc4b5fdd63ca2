"""Signatures driven through the production parts while those parts are killed."""
