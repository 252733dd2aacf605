// A pass with some patterns, two of which are wrong. `verify check` reads this file as it is.

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;

/// The amount by which to shift, if `divisor` is a scalar power of two.
static Value shiftFor(Value divisor, Location loc, PatternRewriter &rewriter) {
  APInt number;
  if (!divisor.getType().isSignlessInteger() ||
      !matchPattern(divisor, m_ConstantInt(&number)))
    return {};
  if (number.isZero() || number.isNegative() || !number.isPowerOf2())
    return {};
  Attribute amount =
      rewriter.getIntegerAttr(divisor.getType(), number.logBase2());
  return arith::ConstantOp::create(rewriter, loc, cast<TypedAttr>(amount));
}

namespace {

/// x / 2^k -> x >> k. It is wrong for divsi, which rounds toward zero.
template <typename DivOp, typename ShiftOp>
struct DivToShift : OpRewritePattern<DivOp> {
  using OpRewritePattern<DivOp>::OpRewritePattern;

  LogicalResult matchAndRewrite(DivOp div,
                                PatternRewriter &rewriter) const override {
    Value amount = shiftFor(div.getRhs(), div.getLoc(), rewriter);
    if (!amount)
      return failure();
    rewriter.replaceOpWithNewOp<ShiftOp>(div, div.getLhs(), amount);
    return success();
  }
};

/// a > b -> b < a, in place.
struct FlipComparison : OpRewritePattern<arith::CmpIOp> {
  using OpRewritePattern::OpRewritePattern;

  LogicalResult matchAndRewrite(arith::CmpIOp cmp,
                                PatternRewriter &rewriter) const override {
    Value lhs = cmp.getLhs(), rhs = cmp.getRhs();
    // The op's own fold would move a constant back to the right.
    if (cmp.getPredicate() != arith::CmpIPredicate::sgt ||
        matchPattern(rhs, m_Constant()))
      return failure();
    rewriter.modifyOpInPlace(cmp, [&] {
      cmp.setPredicate(arith::CmpIPredicate::slt);
      cmp.getLhsMutable().assign(rhs);
      cmp.getRhsMutable().assign(lhs);
    });
    return success();
  }
};

/// x - [a, b, ...] -> x + [-a, -b, ...], for a constant of any length.
struct AddNegatedElements : OpRewritePattern<arith::SubIOp> {
  using OpRewritePattern::OpRewritePattern;

  LogicalResult matchAndRewrite(arith::SubIOp sub,
                                PatternRewriter &rewriter) const override {
    DenseIntElementsAttr elements;
    if (!matchPattern(sub.getRhs(), m_Constant(&elements)) ||
        elements.isSplat() || elements.getType() != sub.getType() ||
        sub.getLhs().getType() != sub.getType())
      return failure();
    SmallVector<APInt> negated;
    for (const APInt &element : elements.getValues<APInt>())
      negated.push_back(-element);
    Value constant = arith::ConstantOp::create(
        rewriter, sub.getLoc(),
        DenseElementsAttr::get(elements.getType(), negated));
    rewriter.replaceOpWithNewOp<arith::AddIOp>(sub, sub.getLhs(), constant);
    return success();
  }
};

/// extract(splat(v)) -> v, and the splat goes too if nothing else uses it.
struct ExtractOfSplat : OpRewritePattern<tensor::ExtractOp> {
  using OpRewritePattern::OpRewritePattern;

  LogicalResult matchAndRewrite(tensor::ExtractOp extract,
                                PatternRewriter &rewriter) const override {
    auto splat = extract.getTensor().getDefiningOp<tensor::SplatOp>();
    if (!splat)
      return rewriter.notifyMatchFailure(extract, "not of a splat");
    rewriter.replaceOp(extract, splat.getInput());
    if (splat->use_empty())
      rewriter.eraseOp(splat);
    return success();
  }
};

/// A pad that adds nothing -> its source. It forgets that the types may differ.
struct PadNothing : OpRewritePattern<tensor::PadOp> {
  using OpRewritePattern::OpRewritePattern;

  LogicalResult matchAndRewrite(tensor::PadOp pad,
                                PatternRewriter &rewriter) const override {
    for (auto [low, high] : llvm::zip(pad.getStaticLow(), pad.getStaticHigh()))
      if (low != 0 || high != 0)
        return failure();
    rewriter.replaceOp(pad, pad.getSource());
    return success();
  }
};

struct SimplifyPass : PassWrapper<SimplifyPass, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(SimplifyPass)

  StringRef getArgument() const final { return "simplify"; }

  void runOnOperation() override {
    RewritePatternSet patterns(&getContext());
    patterns.add<DivToShift<arith::DivUIOp, arith::ShRUIOp>,
                 DivToShift<arith::DivSIOp, arith::ShRSIOp>, FlipComparison,
                 AddNegatedElements, ExtractOfSplat, PadNothing>(&getContext());
    if (failed(applyPatternsGreedily(getOperation(), std::move(patterns))))
      signalPassFailure();
  }
};

} // namespace

void registerSimplifyPass() { PassRegistration<SimplifyPass>(); }
