"""Valid ops, and the inputs that lie near a given one."""
