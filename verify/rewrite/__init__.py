"""What a rule is, and what it means to run one: fold, pattern, guard and the rewriter."""
