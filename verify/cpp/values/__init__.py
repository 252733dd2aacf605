"""What a C++ program holds while it runs on many inputs at once: its values, its variables and its control flow."""
