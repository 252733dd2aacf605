"""Valid instances of the ops of linalg."""
