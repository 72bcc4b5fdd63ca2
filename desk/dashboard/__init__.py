"""How signing is going, in figures and charts."""
