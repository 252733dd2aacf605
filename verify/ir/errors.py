"""Ways in which a rule cannot be judged at all."""


class RuleError(Exception):
    """The rule is broken. This is about its Python, not about the fold that it describes."""


class Unsupported(Exception):
    """The rule needs something that has no model."""
