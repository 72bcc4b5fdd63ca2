"""Backups that depend on no database engine or file store. docs/backup.md describes them."""
