"""Results as text, JSON, exported tests and proof pages."""
