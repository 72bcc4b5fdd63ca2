"""Whether Sayso is well: checks for `sayso doctor` and the readiness endpoint, and metrics."""
