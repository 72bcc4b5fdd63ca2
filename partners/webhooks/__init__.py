"""Telling partners of events, by the Standard Webhooks specification."""
