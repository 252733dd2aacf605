"""Valid instances of the ops of scf."""
