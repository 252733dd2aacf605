"""The figures of hunts in `docs/reference/measurements.md`."""
