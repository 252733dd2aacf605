"""The trait fold that moves a constant to the right."""

from _common import same_type

from verify.api import fold


def commutative(mnemonic):
    name, summary = f"arith.{mnemonic.replace('_', '-')}-commute", f"{mnemonic}(K, x) -> {mnemonic}(x, K), in place"

    @fold(f"arith.{mnemonic}", name=name, upstream="Commutative", summary=summary)
    def rule(op):
        if op.lhs.constant is None or op.rhs.constant is not None:
            return None
        if len(op.results) == 1 and not same_type(op.rhs.type, op):
            return None
        return op.updated(lhs=op.rhs, rhs=op.lhs)


for each in ("addi", "muli", "andi", "ori", "xori", "maxsi", "minsi", "maxui", "minui"):
    commutative(each)
for each in ("addui_extended", "mulsi_extended", "mului_extended"):
    commutative(each)
for each in ("addf", "mulf", "maximumf", "minimumf", "maxnumf", "minnumf"):
    commutative(each)
