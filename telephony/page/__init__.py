"""The signing page, which the signer's link opens."""
