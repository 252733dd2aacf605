"""Valid ops, the inputs that lie near a given one, and whole programs."""
