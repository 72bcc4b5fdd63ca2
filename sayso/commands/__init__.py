"""The subcommands of `sayso`. Each has `run(parser, arguments)`, and sets Django up itself if it needs it."""
