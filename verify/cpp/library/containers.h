// Sets and maps, as lists. None can be iterated, since LLVM does not say in which order their items come.

namespace llvm {

// `Size` is the type that a container counts in.
template <class Size> struct ListedBits {
  ListedBits() {}
  explicit ListedBits(unsigned size, bool isSet = false) : bits(size, isSet) {}

  Size size() const { return bits.size(); }
  Size count() const { return llvm::count(bits, true); }
  bool any() const { return is_contained(bits, true); }
  bool none() const { return !any(); }
  bool all() const { return !is_contained(bits, false); }
  bool test(unsigned index) const { return bits[index]; }
  bool &operator[](unsigned index) { return bits[index]; }
  void set(unsigned index) { bits[index] = true; }
  void reset(unsigned index) { bits[index] = false; }

  bool operator==(const auto &other) const { return equal(bits, other.bits); }
  bool operator!=(const auto &other) const { return !equal(bits, other.bits); }
  bool anyCommon(const auto &other) const {
    for (auto [a, b] : zip(bits, other.bits))
      if (a && b)
        return true;
    return false;
  }

  SmallVector<bool> bits;
};

using SmallBitVector = ListedBits<size_t>;
using BitVector = ListedBits<unsigned>;

// What `insert` gives beside its answer. Nothing can be read from it.
struct UnmodelledIterator {};

// Each container declares a constructor, so that the arguments of any other are not taken for its fields.
template <class T, class Size, bool IsHashed, class Count = Size> struct ListedSet {
  ListedSet() {}

  Size size() const { return items.size(); }
  bool empty() const { return items.empty(); }
  Count count(T item) const { return contains(item); }

  bool contains(T item) const {
    if (IsHashed)
      requireUnreservedKey(item);
    return is_contained(items, item);
  }

  std::pair<UnmodelledIterator, bool> insert(T item) {
    bool isNew = !contains(item);
    if (isNew)
      items.push_back(item);
    return {UnmodelledIterator(), isNew};
  }

  void insert_range(auto &&range) {
    for (auto &&item : range)
      insert(item);
  }

  void insert(auto first, auto last) { insert_range(make_range(first, last)); }

  SmallVector<T> items;
};

template <class T> using DenseSet = ListedSet<T, unsigned, true>;
template <class T, unsigned Inline = 0> using SmallDenseSet = ListedSet<T, unsigned, true>;
template <class T, unsigned Inline = 0> using SmallSet = ListedSet<T, size_t, false>;
template <class Allocator = void> using StringSet = ListedSet<StringRef, unsigned, false, size_t>;

template <class T, unsigned Inline = 0> struct SmallSetVector {
  SmallSetVector() {}

  size_t size() const { return set.size(); }
  bool empty() const { return set.empty(); }
  bool contains(T item) const { return set.contains(item); }
  size_t count(T item) const { return set.count(item); }
  bool insert(T item) { return set.insert(item).second; }
  void insert_range(auto &&range) { set.insert_range(range); }
  void insert(auto first, auto last) { set.insert(first, last); }

  DenseSet<T> set;
};

template <class T> using SetVector = SmallSetVector<T>;

template <class Key, class T, class Size, bool IsHashed> struct ListedMap {
  ListedMap() {}

  Size size() const { return keys.size(); }
  bool empty() const { return keys.empty(); }
  bool contains(Key key) const { return keys.contains(key); }
  Size count(Key key) const { return contains(key); }
  T lookup(Key key) const { return contains(key) ? values[placeOf(key)] : T(); }

  std::pair<UnmodelledIterator, bool> insert(std::pair<Key, T> entry) {
    auto answer = keys.insert(entry.first);
    if (answer.second)
      values.push_back(entry.second);
    return answer;
  }

  T &operator[](Key key) {
    insert({key, T()});
    return values[placeOf(key)];
  }

  size_t placeOf(Key key) const { return find(keys.items, key) - keys.items.begin(); }

  ListedSet<Key, Size, IsHashed> keys;
  SmallVector<T> values;
};

// The builders of loads and stores take one. Only its absence has a model.
struct UnmodelledAlign {};
using MaybeAlign = std::optional<UnmodelledAlign>;

template <class Key, class T> using DenseMap = ListedMap<Key, T, unsigned, true>;

} // namespace llvm

namespace std {
template <class Key, class T> using map = llvm::ListedMap<Key, T, size_t, false>;
} // namespace std

namespace mlir {
// It can be filled, and given to `clone`.
struct IRMapping {
  IRMapping() {}

  void map(Value key, Value value) {
    keys.push_back(key);
    values.push_back(value);
  }

  SmallVector<Value> keys, values;
};
} // namespace mlir
