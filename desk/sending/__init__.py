"""The forms with which staff send documents."""
