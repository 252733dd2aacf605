"""Valid instances of the ops of vector."""
