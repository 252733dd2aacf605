"""One file a command: it parses options, calls down and sets the exit status."""
