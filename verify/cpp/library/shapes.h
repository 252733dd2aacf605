// The helpers of `mlir/IR` that work on shapes.
namespace mlir {

// The axes of `whole` that `reduced` leaves out. Each must have the size 1, and the earlier of equal sizes is kept.
std::optional<llvm::SmallDenseSet<unsigned>> computeRankReductionMask(ArrayRef<int64_t> whole, ArrayRef<int64_t> reduced,
                                                                      bool matchDynamic = false) {
  llvm::SmallDenseSet<unsigned> dropped;
  size_t kept = 0;
  for (auto [axis, size] : llvm::enumerate(whole)) {
    if (kept < reduced.size()) {
      bool isOpen = ShapedType::isDynamic(size) || ShapedType::isDynamic(reduced[kept]);
      if (size == reduced[kept] || (matchDynamic && isOpen && size != 1)) {
        ++kept;
        continue;
      }
    }
    if (size != 1)
      return std::nullopt;
    dropped.items.push_back(axis);
  }
  if (kept < reduced.size())
    return std::nullopt;
  return dropped;
}

enum class SliceVerificationResult {
  Success, RankTooLarge, SizeMismatch, ElemTypeMismatch, MemSpaceMismatch, LayoutMismatch
};

// Whether `reduced` is `whole` without some axes of size 1. Encodings and layouts are not compared.
SliceVerificationResult isRankReducedType(ShapedType whole, ShapedType reduced) {
  if (!whole.hasRank() && whole == reduced)
    return SliceVerificationResult::Success;
  if (whole.getShape().size() < reduced.getShape().size())
    return SliceVerificationResult::RankTooLarge;
  if (!computeRankReductionMask(whole.getShape(), reduced.getShape()))
    return SliceVerificationResult::SizeMismatch;
  bool isAlike = whole.getElementType() == reduced.getElementType();
  return isAlike ? SliceVerificationResult::Success : SliceVerificationResult::ElemTypeMismatch;
}

} // namespace mlir
