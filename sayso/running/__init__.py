"""Starting, watching and stopping Sayso's processes."""
