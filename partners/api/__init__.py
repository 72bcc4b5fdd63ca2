"""Version 1 of the REST API. Views translate HTTP; the record's services do the writing."""
