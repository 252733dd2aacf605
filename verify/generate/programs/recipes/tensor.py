"""Valid instances of the ops of tensor."""
