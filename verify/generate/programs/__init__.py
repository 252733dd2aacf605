"""Small programs as text: made from op schemas, mutated, and cut down."""
