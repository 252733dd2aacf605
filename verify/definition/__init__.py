"""Derives an op from its schema: its fields, builder, generic form, ODS checks and most general instance."""
