"""Showing a PDF's pages inside a web page, and recording that a signer was shown them."""
