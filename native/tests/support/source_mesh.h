// Triangle meshes from which tests make cloth and soft bodies.
#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <vector>

#include "tools/cloth/topology.h"

namespace engine::particles {

struct SourceMesh {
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
SourceMesh gridOf(uint32_t columns, uint32_t rows, Place&& place) {
  SourceMesh surface;
  for (uint32_t row = 0; row <= rows; ++row) {
    for (uint32_t column = 0; column <= columns; ++column) {
      const uint32_t a = row * (columns + 1) + column, b = a + columns + 1;
      surface.points.push_back(place(double(column) / columns, double(row) / rows));
      if (row < rows && column < columns) surface.indices.insert(surface.indices.end(), {a, b, a + 1, b, b + 1, a + 1});
    }
  }
  return surface;
}

inline SourceMesh unitSquare(uint32_t columns, uint32_t rows) {
  return gridOf(columns, rows, [](double u, double v) { return Vec3d{u, 0, v}; });
}

/// A sphere has a seam and two poles to weld. With one row and a `sweep` short of a pole, it is a fan.
inline SourceMesh sphere(uint32_t columns, uint32_t rows, double sweep = std::numbers::pi) {
  return gridOf(columns, rows, [&](double u, double v) {
    const double around = 2 * std::numbers::pi * u, down = sweep * v;
    return Vec3d{std::cos(around) * std::sin(down), std::cos(down), std::sin(around) * std::sin(down)};
  });
}

}  // namespace engine::particles
