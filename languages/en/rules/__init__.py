"""The scanner's rules, one module for each kind of written form."""
