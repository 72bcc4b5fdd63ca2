"""What partner systems see: the REST API and its keys."""
