"""Measuring the production code on a corpus."""
