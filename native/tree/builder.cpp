#include "tree/builder.h"

namespace engine {
namespace {

/// More bins than this buy almost nothing (Wald, "On fast Construction of SAH-based BVHs", 2007).
constexpr int binCount = 16;
/// A range this small is split only between groups of four items, which fills the leaves or the lowest nodes.
constexpr int smallRange = 32;
/// The SAH split of a large range is chosen from about this many of its items. The range of the centroids still comes
/// from all of them, so an outlier is never missed.
constexpr int sampleSize = 64;
/// From this depth on, ranges are halved without the SAH. That ends within 14 more levels for any items that fit in
/// memory.
constexpr int blindDepth = 16;
static_assert(blindDepth + 14 <= deepestSubtree && deepestSubtree + 14 <= maxTreeDepth);

/// The range of the items' centroids along the axis on which they spread most. Centroids are doubled, to save a
/// multiply.
class CentroidRange {
 public:
  explicit CentroidRange(std::span<const TreeItem> items) {
    PackedAabb centers;
    for (const TreeItem& item : items) {
      const PackedAabb bounds = item.bounds();
      const Float4 center = bounds.lower + bounds.upper;
      centers.add({center, center});
    }
    const Vec3 size = xyz(centers.upper - centers.lower);
    axis_ = int(size.y > size.x);
    axis_ = size.z > max(size.x, size.y) ? 2 : axis_;
    start_ = centers.lower[axis_];
    size_ = maxComponent(size);
  }

  bool isUsable() const { return size_ > tiny && size_ < infinity; }
  /// Returns the scale from an offset to a bin. It is a little small, so that the last item stays in the last bin.
  float scaleFor(int steps) const { return 0.999F * float(steps) / size_; }
  float offsetOf(const TreeItem& item) const { return (&item.lower.x)[axis_] + (&item.upper.x)[axis_] - start_; }

 private:
  int axis_;
  float start_, size_;
};

/// Puts each four items, in order along the axis, into a bin, and returns the number of bins. Counting the smaller keys
/// sorts without a branch.
int binByRank(std::span<TreeItem> items, const CentroidRange& centroids) {
  // The index in the low bits makes keys distinct, and 23 bits are exact in a float.
  const float scale = centroids.scaleFor(1 << 18);
  const int count = int(items.size());
  float keys[smallRange + laneCount];
  for (int i = 0; i < count; ++i) keys[i] = float(int(centroids.offsetOf(items[i]) * scale) * smallRange + i);
  Float4(0).store(keys + count);
  float bins[smallRange];
  for (int i = 0; i < count; i += laneCount) {
    const Float4 own = Float4::load(keys + i);
    Float4 rank = 0;
    for (int j = 0; j < count; ++j) rank += keep(keys[j] < own, 1.0F / laneCount);
    rank.store(bins + i);
  }
  for (int i = 0; i < count; ++i) items[i].bin = uint8_t(bins[i]);
  return (count + laneCount - 1) / laneCount;
}

struct Bin {
  PackedAabb bounds;
  int count = 0;

  void add(const Bin& other) {
    bounds.add(other.bounds);
    count += other.count;
  }
  float cost() const { return bounds.area() * float(count); }
};

/// Returns the first bin after the split that has the least SAH cost.
int bestSahSplit(const Bin* bins, int count) {
  float costFrom[binCount];
  Bin side;
  for (int i = count - 1; i > 0; --i) {
    side.add(bins[i]);
    costFrom[i] = side.cost();
  }
  side = {};
  int cut = count / 2;
  float least = infinity;
  for (int i = 1; i < count; ++i) {
    side.add(bins[i - 1]);
    const float cost = side.cost() + costFrom[i];
    // Leading bins that the sample leaves empty hold outliers, which are best split off all at once.
    cut = cost < least || side.count == 0 ? i : cut;
    least = min(least, cost);
  }
  return cut;
}

/// Moves the items for which `isFirst` holds to the front, and returns their number.
template <class IsFirst>
int partition(std::span<TreeItem> items, IsFirst&& isFirst) {
  // Swapping every item costs less than mispredicting which to swap.
  TreeItem* boundary = items.data();
  for (TreeItem& item : items) {
    const int first = int(isFirst(item));
    std::swap(item, *boundary);
    boundary += first;
  }
  return int(boundary - items.data());
}

/// Puts one item out of every `stride` into bins of equal width.
void fillBins(std::span<const TreeItem> items, uint32_t stride, const CentroidRange& centroids, Bin* bins) {
  constexpr uint32_t goldenRatio = 0x9E3779B9;
  const float scale = centroids.scaleFor(binCount);
  uint32_t jitter = 0;
  for (size_t first = 0; first + stride <= items.size(); first += stride) {
    // The sample is jittered, because items often come in rows that an even stride would alias with.
    jitter += goldenRatio;
    const TreeItem& item = items[first + size_t(uint64_t(jitter) * stride >> 32)];
    bins[int(centroids.offsetOf(item) * scale)].add({item.bounds(), 1});
  }
}

/// Sorts the items into two sides, neither empty, and returns the size of the first.
int split(std::span<TreeItem> items, int depth, bool isSampled) {
  const int count = int(items.size());
  if (count <= laneCount) return 1;
  const CentroidRange centroids(items);
  if (depth >= blindDepth || !centroids.isUsable()) return (count + laneCount) / (2 * laneCount) * laneCount;

  if (count > smallRange) {
    Bin bins[binCount];
    fillBins(items, isSampled ? uint32_t(max(count / sampleSize, 1)) : 1, centroids, bins);
    const float cut = float(bestSahSplit(bins, binCount)) / centroids.scaleFor(binCount);
    return partition(items, [&](const TreeItem& item) { return centroids.offsetOf(item) < cut; });
  }
  int cut = 1;
  if (const int used = binByRank(items, centroids); used > 2) {
    Bin bins[smallRange / laneCount];
    for (const TreeItem& item : items) bins[item.bin].add({item.bounds(), 1});
    cut = bestSahSplit(bins, used);
  }
  return partition(items, [&](const TreeItem& item) { return item.bin < cut; });
}

/// Fills a node from the items at `cursor`, and returns how many leaves are under it.
int writeNode(NodeStore& store, int32_t index, TreeItem*& cursor, int32_t* locations) {
  TreeNode& node = store.nodes[index];
  int leafCount = 0;
  --cursor->opens;
  int lane = 0;
  do {
    if (cursor->opens > 0) {
      const int32_t child = store.add(locationAt(index, lane));
      leafCount += writeNode(store, child, cursor, locations);
      node.set(lane, child, store.nodes[child].bounds());
    } else {
      const Id id = cursor->id;
      PackedAabb bounds;
      for (int left = cursor->leafSize; left > 0; --left) bounds.add(cursor++->bounds());
      node.set(lane, ~id, bounds);
      if (locations != nullptr) locations[id] = locationAt(index, lane);
      ++leafCount;
    }
    ++lane;
  } while (cursor[-1].closes == 0);
  --cursor[-1].closes;
  node.budget = budgetFor(leafCount);
  node.builtArea = node.bounds().area();
  return leafCount;
}

}  // namespace

int planTree(std::span<TreeItem> items, int leafSize, int depth) {
  if (items.empty()) return 1;
  std::span<TreeItem> parts[laneCount] = {items};
  int partCount = 1;
  for (; partCount < laneCount; ++partCount) {
    // A part that fits one node is split only if all its leaves find lanes here. Otherwise it would make two half-empty
    // nodes.
    int chosen = noId;
    int most = leafSize;
    for (int i = 0; i < partCount; ++i) {
      const int size = int(parts[i].size());
      if (size > most && (size > laneCount * leafSize || size <= (laneCount - partCount + 1) * leafSize)) {
        chosen = i;
        most = size;
      }
    }
    if (chosen == noId) break;
    // Triangles, which share leaves, are planned once and queried for ever, so their splits use every item and not a
    // sample.
    const auto cut = size_t(split(parts[chosen], depth, leafSize == 1));
    parts[partCount] = parts[chosen].subspan(cut);
    parts[chosen] = parts[chosen].first(cut);
  }

  int nodeCount = 1;
  for (const std::span<TreeItem> part : std::span(parts, size_t(partCount))) {
    if (int(part.size()) > leafSize) {
      nodeCount += planTree(part, leafSize, depth + 1);
    } else {
      part[0].leafSize = uint8_t(part.size());
    }
  }
  ++items.front().opens;
  ++items.back().closes;
  return nodeCount;
}

int32_t NodeStore::add(int32_t parent) {
  int32_t index = firstFree;
  if (index != noId) {
    firstFree = nodes[index].parent;
  } else {
    index = nodes.size();
    ENGINE_ASSERT(index < nodes.capacity());
    (void)nodes.resize(index + 1);
  }
  ++usedCount;
  TreeNode& node = nodes[index];
  node.vacateAll();
  node.parent = parent;
  node.dirtyLanes = 0;
  node.budget = budgetFor(0);
  node.builtArea = 0;
  return index;
}

void NodeStore::remove(int32_t index) {
  nodes[index].parent = firstFree;
  firstFree = index;
  --usedCount;
}

void NodeStore::clear() {
  nodes.clear();
  firstFree = noId;
  usedCount = 0;
}

void NodeStore::write(std::span<TreeItem> items, int32_t root, int32_t* locations) {
  TreeItem* cursor = items.data();
  if (!items.empty()) writeNode(*this, root, cursor, locations);
}

}  // namespace engine
