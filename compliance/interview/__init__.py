"""Following a script through an interview that an agent recorded. It imports no Django."""
