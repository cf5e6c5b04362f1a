#include <gtest/gtest.h>

#include <vector>

#include "mesh/triangle_mesh.h"

namespace engine {
namespace {

constexpr uint32_t flagBits = (1 << edgeFlags::bitCount) - 1;

/// Calls `visit(leaf, lane)` for each triangle.
template <class Visit>
void forEachTriangleOf(const TriangleMesh& mesh, Visit visit) {
  for (Id leaf = 0; leaf < mesh.leafCount(); ++leaf) {
    for (int lanes = mesh.usedLanes(leaf); lanes != 0;) visit(leaf, popLane(lanes));
  }
}

// The grid is wider than two bands of flagEdges(), and has flat, gentle and sharp edges.
TEST(HeightGrid, HasTheEdgeFlagsAndTheBoundsOfItsTriangles) {
  constexpr int columns = 1038;
  constexpr int rows = 10;
  constexpr float levels[] = {0, 0, 0, 0, 0, 0.01F, 0.01F, 1};
  std::vector<float> heights;
  for (uint32_t i = 0; i < columns * rows; ++i) heights.push_back(levels[i * i * 0x9E3779B9U >> 29]);
  TriangleMesh grid;
  ASSERT_TRUE(buildHeightfield({columns, rows, columns - 1, rows - 1, 1}, heights.data(), nullptr, grid));

  std::vector<Vec3> positions;
  std::vector<uint32_t> indices, flags;
  forEachTriangleOf(grid, [&](Id leaf, int i) {
    const Trianglex4 triangles = grid.trianglesOf(leaf);
    for (const Vec3& corner : {lane(triangles.a, i), lane(triangles.b, i), lane(triangles.c, i)}) {
      indices.push_back(uint32_t(positions.size()));
      positions.push_back(corner);
      bool isFound = false;
      grid.tree().query({corner, corner}, [&](Id item) { isFound |= item == leaf / HeightGrid::leavesPerItem; });
      EXPECT_TRUE(isFound);
    }
    flags.push_back(grid.flagsOf(leaf, i) & flagBits);
  });
  ASSERT_EQ(int(flags.size()), grid.triangleCount());

  TriangleMesh mesh;
  ASSERT_TRUE(buildMesh(positions, indices, mesh));
  int differences = 0;
  forEachTriangleOf(mesh, [&](Id leaf, int i) {
    differences += int((mesh.flagsOf(leaf, i) & flagBits) != flags[size_t(mesh.sourceIndex(leaf, i))]);
  });
  EXPECT_EQ(differences, 0);
}

}  // namespace
}  // namespace engine
