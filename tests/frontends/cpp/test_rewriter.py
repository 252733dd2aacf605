"""What the driver asks of a fold or a pattern."""

import pytest
from support.cpp import fold, judged_cpp, pattern
from support.patterns import outcome

pytestmark = pytest.mark.compiler

SWAP = "op.getLhsMutable().assign(b); op.getRhsMutable().assign(a);"
NEW = "Value swapped = arith::AndIOp::create(rewriter, op.getLoc(), b, a);"
PATTERNS = {
    "InPlace": (f"rewriter.modifyOpInPlace(op, [&] {{ {SWAP} }}); return success();", "proved"),
    "Announced": (
        f"rewriter.startOpModification(op); {SWAP} rewriter.finalizeOpModification(op); return success();",
        "proved",
    ),
    "Unfinished": (f"rewriter.startOpModification(op); {SWAP} return success();", "crash: startOpModification needs"),
    "BehindItsBack": (f"{SWAP} return success();", "crash: a pattern must change an op through its rewriter"),
    "UsesBehindItsBack": (
        f"{NEW} op.getResult().replaceAllUsesWith(swapped); return success();",
        "crash: a pattern must replace uses through",
    ),
    "ChangesAndFails": (
        f"rewriter.modifyOpInPlace(op, [&] {{ {SWAP} }}); return failure();",
        "crash: a pattern that fails must not have changed",
    ),
    "BuildsAndFails": (f"{NEW} return failure();", "crash: a pattern that fails must not have built"),
    "ReplacesAndFails": (
        "rewriter.replaceOp(op, a); return failure();",
        "crash: a pattern that fails must not have changed",
    ),
    "Idle": ("return success();", "crash: a pattern that succeeds must have changed"),
    "SetsTheSame": (
        "rewriter.modifyOpInPlace(op, [&] { op.getLhsMutable().assign(a); }); return success();",
        "crash: a pattern that succeeds must",
    ),
    "Replaces": (f"{NEW} rewriter.replaceOp(op, swapped); return success();", "proved"),
    "ReplacesUses": (f"{NEW} rewriter.replaceAllUsesWith(op.getResult(), swapped); return success();", "proved"),
    "ReadsErased": (
        f"{NEW} rewriter.replaceOp(op, swapped); return success(op.getLhs() == a);",
        "crash: an op must not be used after it is erased",
    ),
    "ErasesTwice": (
        f"{NEW} rewriter.replaceOp(op, swapped); rewriter.eraseOp(op); return success();",
        "crash: an op must not be used after",
    ),
    "ErasesUsed": ("rewriter.eraseOp(op); return success();", "crash: eraseOp needs an op without uses"),
    "ErasesUnused": ("if (!op->use_empty()) return failure(); rewriter.eraseOp(op); return success();", "proved"),
    "ErasesProducer": (
        f"auto inner = a.getDefiningOp<arith::OrIOp>(); if (!inner) return failure(); {NEW}"
        " rewriter.replaceOp(op, swapped); rewriter.eraseOp(inner); return success();",
        "crash: eraseOp needs an op without uses",
    ),
    "ErasesOneProducerTwice": (
        "auto x = a.getDefiningOp<arith::XOrIOp>(), y = b.getDefiningOp<arith::XOrIOp>();"
        " if (!x || !y || !op->use_empty()) return failure(); rewriter.eraseOp(op);"
        " if (x->use_empty()) rewriter.eraseOp(x); if (y->use_empty()) rewriter.eraseOp(y); return success();",
        "crash: an op must not be used after",
    ),
    "ErasesWhileModifying": (
        f"{NEW} rewriter.modifyOpInPlace(op, [&] {{ rewriter.replaceOp(op, swapped); }}); return success();",
        "crash: an op must not be used after",
    ),
    "UnfinishedAndFails": ("rewriter.startOpModification(op); return failure();", "crash: startOpModification needs"),
    "WrongBehindItsBack": (f"{SWAP} rewriter.replaceOp(op, a); return success();", "miscompile"),
    "NullForUnused": (
        "if (!op->use_empty()) return failure(); rewriter.replaceOp(op, {Value()}); return success();",
        "proved",
    ),
    "NullForUsed": ("rewriter.replaceOp(op, {Value()}); return success();", "crash: a replacement must not be null"),
    "ErasesUnusedReplacement": (
        "if (!op->use_empty()) return failure(); auto n = arith::AndIOp::create(rewriter, op.getLoc(), b, a);"
        " rewriter.replaceOp(op, n); rewriter.eraseOp(n); return success();",
        "proved",
    ),
    "ReplacesWhatItSpared": (
        "rewriter.setInsertionPointAfter(op); auto again = arith::OrIOp::create(rewriter, op.getLoc(), op, op);"
        " rewriter.replaceAllUsesExcept(op, again, again); rewriter.replaceAllUsesWith(op.getResult(), a);"
        " return success();",
        "miscompile",
    ),
    "UsesItself": (
        "rewriter.replaceOpWithNewOp<arith::AndIOp>(op, op.getResult(), a); return success();",
        "invalid-ir: a value must be defined before",
    ),
    "WrapsItself": (
        "rewriter.setInsertionPointAfter(op); auto again = arith::AndIOp::create(rewriter, op.getLoc(), op, a);"
        " rewriter.replaceAllUsesExcept(op, again, again); return success();",
        "proved",
    ),
    "WrapsItselfWrongly": (
        "rewriter.setInsertionPointAfter(op); auto again = arith::OrIOp::create(rewriter, op.getLoc(), op, a);"
        " rewriter.replaceAllUsesExcept(op, again, again); return success();",
        "miscompile",
    ),
    "RetypesItself": (
        "rewriter.modifyOpInPlace(op, [&] { op.getResult().setType(rewriter.getI1Type()); }); return success();",
        "invalid-ir",
    ),
    "HasSeveralUses": (
        "if (op->hasOneUse()) return failure(); rewriter.replaceOp(op, a); return success();",
        "miscompile",
    ),
    "LooksAtUsers": (
        "for (Operation *user : op->getUsers()) if (isa<arith::OrIOp>(user)) return failure();"
        f" {NEW} rewriter.replaceOp(op, swapped); return success();",
        "proved",
    ),
}
START = "if (!op.getType().isInteger(8)) return failure(); Value a = op.getLhs(), b = op.getRhs();\n"
FILE = "".join(pattern(name, "arith::AndIOp", START + body) for name, (body, _) in PATTERNS.items())


@pytest.mark.parametrize("name", PATTERNS)
def test_a_pattern(name):
    assert outcome(judged_cpp(FILE, f"{name}::")).startswith(PATTERNS[name][1])


def test_a_counterexample_that_needs_several_uses_has_them():
    [(first, _), (second, _)] = judged_cpp(FILE, "HasSeveralUses::").counterexample.example.source.results
    assert first == second


FOLDS = {
    "AndIOp": ("return getResult();", "crash: a fold that says it has changed its op must have"),
    "OrIOp": ("getLhsMutable().assign(getRhs()); return {};", "crash: a fold that fails must not have changed"),
}


@pytest.mark.parametrize("name", FOLDS)
def test_a_fold(name):
    text = "".join(fold(f"arith::{op}", body) for op, (body, _) in FOLDS.items())
    assert outcome(judged_cpp(text, name)).startswith(FOLDS[name][1])


def test_an_adaptor_keeps_the_attributes_that_the_op_had():
    body = """if (getPredicate() != arith::CmpIPredicate::sgt || !getType().isInteger(1)) return {};
        Value a = getLhs(), b = getRhs();
        setPredicate(arith::CmpIPredicate::slt);
        if (adaptor.getPredicate() == arith::CmpIPredicate::slt) { getLhsMutable().assign(b);
          getRhsMutable().assign(a); }
        return getResult();"""
    assert judged_cpp(fold("arith::CmpIOp", body)).kind == "miscompile"


@pytest.mark.parametrize(
    ("members", "verdict"),
    [
        ("bool isBold = false;", "proved"),
        ("mutable bool isBold = false;", "unsupported"),
        ("bool isBold = false; void initialize() { isBold = true; }", "unsupported"),
    ],
)
def test_a_field_has_its_first_value_only_if_nothing_can_set_it(members, verdict):
    body = START + "if (!isBold && a != b) return failure(); rewriter.replaceOp(op, a); return success();"
    assert judged_cpp(pattern("Own", "arith::AndIOp", body).replace("{", "{" + members, 1)).verdict == verdict
