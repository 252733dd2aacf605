"""Valid instances of the ops of bufferization."""
