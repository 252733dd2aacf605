"""Valid instances of the ops of tosa."""
