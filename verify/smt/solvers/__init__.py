"""Z3: exploring paths, proving that a formula has no model, and finding the smallest one."""
