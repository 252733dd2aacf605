"""Valid instances of the ops of affine."""
