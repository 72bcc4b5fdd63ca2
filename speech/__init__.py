"""Audio, features and acoustic models. No Django here."""
