"""Invitations, reminders and copies, by email or SMS."""
