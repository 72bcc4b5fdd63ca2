"""The grammar and the judging. No Django here."""
