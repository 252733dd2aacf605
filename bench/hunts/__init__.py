"""The figures of `docs/hunting.md`."""
