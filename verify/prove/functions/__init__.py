"""Whether one whole function refines another."""
