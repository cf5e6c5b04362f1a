#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>
#include <vector>

#include "base/memory.h"
#include "tools/cloth/batching.h"
#include "tools/cloth/builder.h"
#include "tools/cloth/pinning.h"

namespace engine::particles {
namespace {

struct Surface {
  std::vector<Vec3d> points;
  std::vector<uint32_t> indices;

  ClothTopology topology() const {
    ClothTopology built;
    EXPECT_TRUE(built.buildSurface(points, indices));
    return built;
  }
};

/// Returns a grid of cells, whose vertices `place(u, v)` positions from coordinates between 0 and 1.
template <class Place>
Surface gridOf(uint32_t columns, uint32_t rows, Place&& place) {
  Surface surface;
  for (uint32_t row = 0; row <= rows; ++row) {
    for (uint32_t column = 0; column <= columns; ++column) {
      const uint32_t a = row * (columns + 1) + column, b = a + columns + 1;
      surface.points.push_back(place(double(column) / columns, double(row) / rows));
      if (row < rows && column < columns) surface.indices.insert(surface.indices.end(), {a, b, a + 1, b, b + 1, a + 1});
    }
  }
  return surface;
}

Surface unitSquare(uint32_t columns, uint32_t rows) {
  return gridOf(columns, rows, [](double u, double v) { return Vec3d{u, 0, v}; });
}

/// A sphere has a seam and two poles to weld. With one row and a `sweep` short of a pole, it is a fan.
Surface sphere(uint32_t columns, uint32_t rows, double sweep = std::numbers::pi) {
  return gridOf(columns, rows, [&](double u, double v) {
    const double around = 2 * std::numbers::pi * u, down = sweep * v;
    return Vec3d{std::cos(around) * std::sin(down), std::cos(down), std::sin(around) * std::sin(down)};
  });
}

ClothBatches batchesOf(const ClothTopology& topology) {
  ClothBatches plan;
  EXPECT_TRUE(plan.build(topology.bends.span(), topology.edges.span(), topology.particleCount()));
  return plan;
}

/// Returns the bytes of every column of the first system.
std::vector<std::vector<char>> contentsOf(Store& store) {
  std::vector<std::vector<char>> columns;
  for (int column = 0; column < int(Column::count); ++column) {
    const std::span<char> bytes = store.all<char>(0, Column(column));
    columns.emplace_back(bytes.begin(), bytes.end());
  }
  return columns;
}

TEST(ClothBuilder, WeldingClosesTheSeamAndThePolesOfASphere) {
  const ClothTopology topology = sphere(17, 12).topology();
  EXPECT_EQ(topology.particleCount(), 17 * 11 + 2);
  // A closed surface has Euler's characteristic, and two triangles on every edge.
  EXPECT_EQ(topology.particleCount() - topology.edges.size() + topology.triangles.size() / 3, 2);
  EXPECT_EQ(topology.bends.size(), topology.edges.size());
}

TEST(ClothBuilder, BackFacesAddNothing) {
  Surface surface = unitSquare(1, 1);
  const std::vector<uint32_t> backs(surface.indices.rbegin() + 3, surface.indices.rend());
  surface.indices.insert(surface.indices.end(), backs.begin(), backs.end());
  const ClothTopology topology = surface.topology();
  EXPECT_EQ(topology.triangles.size(), 6);
  EXPECT_NEAR(topology.extent, 1, 1e-12);
}

TEST(ClothBuilder, ARopeJoinsOnlyConsecutivePoints) {
  ClothTopology rope;
  ASSERT_TRUE(rope.buildRope(std::vector<Vec3d>{{0, 0, 0}, {1, 0, 0}, {1, 0, 0}, {0, 0, 0}}));
  EXPECT_EQ(std::vector(rope.vertices.begin(), rope.vertices.end()), (std::vector{0, 1, 1, 2}));
  EXPECT_EQ(std::vector(rope.massShares.begin(), rope.massShares.end()), (std::vector{0.25, 0.5, 0.25}));
}

TEST(ClothBuilder, EachConstraintIsBatchedOnceAndNoParticleIsTwiceInAColor) {
  for (const Surface& surface :
       {unitSquare(41, 41), unitSquare(2, 50), unitSquare(1, 1), sphere(17, 12), sphere(70, 1, 1)}) {
    const ClothTopology topology = surface.topology();
    const ClothBatches plan = batchesOf(topology);
    const int blockCount = (topology.particleCount() + laneCount - 1) / laneCount;
    std::multiset<uint64_t> expected[2], found[2];
    for (const auto [a, b] : topology.bends) expected[0].insert(pairKey(a, b));
    for (const auto [a, b] : topology.edges) expected[1].insert(pairKey(a, b));

    for (int color = 0, i = 0; color < plan.colorEnds.size(); ++color) {
      const bool joinsBlocks = color >= plan.firstSoaColor && color < plan.endSoaColor;
      std::set<Id> written;
      for (; i < plan.colorEnds[color]; ++i) {
        const PairBatch& batch = plan.batches[i];
        for (int lane = 0; lane < laneCount; ++lane) {
          const auto [a, b] = batch.pairs[lane];
          const bool isUsed = (batch.usedLanes >> lane & 1) != 0;
          if (isUsed) found[int(i >= plan.firstStretchBatch)].insert(pairKey(a, b));
          // The kernel writes the unused lanes of an SoA block too.
          ASSERT_TRUE(!(isUsed || joinsBlocks) || (written.insert(a).second && written.insert(b).second));
          ASSERT_TRUE(!joinsBlocks ||
                      (a == batch.pairs[0].a + lane * blockCount && b == batch.pairs[0].b + lane * blockCount));
        }
      }
    }
    EXPECT_EQ(found[0], expected[0]);
    EXPECT_EQ(found[1], expected[1]);
  }
}

TEST(ClothBuilder, MostBatchesOfAGridJoinSoaBlocks) {
  const ClothBatches plan = batchesOf(unitSquare(41, 41).topology());
  const int first = plan.firstSoaColor > 0 ? plan.colorEnds[plan.firstSoaColor - 1] : 0;
  EXPECT_GT(plan.colorEnds[plan.endSoaColor - 1] - first, 0.85 * plan.batches.size());
}

TEST(ClothBuilder, TethersOverAFlatClothAreStraightLines) {
  const Surface surface = unitSquare(20, 20);
  const ClothTopology topology = surface.topology();
  Store store;
  ASSERT_EQ(addCloth(store, topology, {}, std::vector{0}), 0);
  for (Id vertex = 1; vertex < topology.vertices.size(); ++vertex) {
    const Tether& tether = store.at<Tether>(0, Column::tethers)[topology.vertices[vertex]];
    EXPECT_NEAR(tether.length, length(surface.points[size_t(vertex)]), 1e-5) << vertex;
  }
}

TEST(ClothBuilder, UnpinningUndoesPinning) {
  Store store;
  ASSERT_EQ(addCloth(store, unitSquare(6, 6).topology(), {}, std::vector{0}), 0);
  const auto inverseMasses = [&] {
    std::vector<float> values;
    for (const Attributes& each : store.all<Attributes>(0, Column::attributes)) values.push_back(each.inverseMass);
    return values;
  };
  const std::vector<float> before = inverseMasses();
  const Vec3d points[2]{};
  ASSERT_TRUE(pinVertices(store, 0, std::vector{5, 9}, points, noId, 0));
  EXPECT_EQ(std::ranges::count(inverseMasses(), 0.0F), 3);
  ASSERT_TRUE(unpinVertices(store, 0, std::vector{9, 5, 7}));
  EXPECT_EQ(inverseMasses(), before);
  EXPECT_EQ(store.all<Pin>(0, Column::pins).size(), 1U);
}

TEST(ClothBuilder, RunningOutOfMemoryAtAnyAllocationChangesNothing) {
  const Surface surface = unitSquare(24, 24);
  const std::vector<Id> pinned{0, 24};
  const Vec3d points[2]{};
  for (const bool addsCloth : {true, false}) {
    int granted = 0;
    for (bool succeeded = false; !succeeded; ++granted) {
      Store store;
      ASSERT_EQ(addCloth(store, surface.topology(), {}, {}), 0);
      const auto before = contentsOf(store);
      const int failures = memory::failureCount();
      ClothTopology topology;
      memory::failAfter(granted);
      succeeded = addsCloth ? topology.buildSurface(surface.points, surface.indices) &&
                                  addCloth(store, topology, {}, pinned) == 1
                            : pinVertices(store, 0, pinned, points, noId, 0);
      memory::failAfter(-1);
      ASSERT_EQ(succeeded, memory::failureCount() == failures) << granted;
      ASSERT_EQ(succeeded, store.indexLimit() != 1 || contentsOf(store) != before) << granted;
    }
    EXPECT_GT(granted, 3);
  }
}

}  // namespace
}  // namespace engine::particles
