"""The recipes of the core dialects. Importing a file registers its own."""
