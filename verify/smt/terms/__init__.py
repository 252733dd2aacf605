"""Terms over Booleans and integers, and running Python code on them."""
