"""Valid instances of the ops of memref."""
