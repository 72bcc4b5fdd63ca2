"""The record: organisations, documents, signatures, recordings, the audit trail and jobs."""
