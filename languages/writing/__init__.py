"""From written text to its ways of being said, as far as that is the same in every language."""
