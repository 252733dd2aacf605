"""PDL and PDLL. The compiler lowers the patterns to its interpreter's ops, which fixes their order and their types."""
