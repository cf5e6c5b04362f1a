#include "tools/soft_body/cage.h"

#include "tools/soft_body/lattice.h"

namespace engine::particles {
namespace {

/// A mesh is flat if its box is thinner than this share of its length.
constexpr double minThickness = 1e-4;
/// The grid is refined until it has `minCells` solid cells. While less than `minFill` of their volume is inside the
/// surface, as with thin limbs, it is refined further, up to `maxCells`.
constexpr int minCells = 150, maxCells = 700, maxResolution = 64;
constexpr float minFill = 0.6F;
/// The surface's pull on the boundary grows by a factor in each pass, so that particles slide into place before they
/// are held. The lattice itself has a stiffness of about 24 there.
constexpr int passCount = 40, passesPerPeel = 8;
constexpr float firstPull = 10, pullGrowth = 1.17F;
/// No tetrahedron shrinks to this share of its first volume.
constexpr float minVolumeShare = 0.08F;
/// A particle that starts within this many cells of the surface is drawn to it from any direction.
constexpr float nearSurface = 0.3F;
/// The inset, as a share of the spacing.
constexpr float insetShare = 0.04F;

/// The corners of the face across from each corner, anticlockwise from outside.
constexpr int faceCorners[4][3] = {{1, 2, 3}, {0, 3, 2}, {0, 1, 3}, {0, 2, 1}};

/// A sum of quadratic energies in one particle's move.
struct Quadratic {
  Mat3 hessian{};
  Vec3 force{};

  /// Adds stiffness |move - target|² / 2.
  void addSpring(float stiffness, const Vec3& target) {
    hessian.x.x += stiffness;
    hessian.y.y += stiffness;
    hessian.z.z += stiffness;
    force += target * stiffness;
  }
  /// Adds weight (normal · move - target)² / 2.
  void addPlane(float weight, const Vec3& normal, float target) {
    const Vec3 scaled = normal * weight;
    hessian = {hessian.x + scaled * normal.x, hessian.y + scaled * normal.y, hessian.z + scaled * normal.z};
    force += scaled * target;
  }
  Vec3 minimum() const {
    const Mat3 cofactors{cross(hessian.y, hessian.z), cross(hessian.z, hessian.x), cross(hessian.x, hessian.y)};
    return cofactors * force / (dot(hessian.x, cofactors.x) + tiny);
  }
};

/// Makes a cage in the lattice's units, in which a cell is a unit cube.
class Fitter {
 public:
  Fitter(Cage& cage, const TriangleSoup& surface) : cage_(cage), positions_(cage.positions), surface_(surface) {}

  bool fit(const Lattice& lattice) {
    gridSize_ = Vec3(lattice.size());
    if (!cutCells(lattice)) return false;
    findBoundary();
    chooseDrawnParticles();
    float pull = firstPull;
    for (int pass = 1; pass <= passCount; ++pass, pull *= pullGrowth) {
      for (Id particle = 0; particle < nodes_.size(); ++particle) relax(particle, pull);
      if (pass % passesPerPeel == 0 && 2 * pass > passCount) peel();
    }
    return true;
  }

  /// Moves the boundary to the inset, and writes the rest of the cage. `cell` has the sides of a cell.
  bool finish(const Vec3& cell) {
    if (!cage_.tetrahedra.reserve(elements_.size()) || !cage_.triangles.reserve(12 * elements_.size())) return false;
    for (const Element& element : elements_) {
      if (element.isPeeled) continue;
      cage_.tetrahedra.push(element.shape);
      cage_.volume += volumeOf(element.shape, positions_.data()) * cell.x * cell.y * cell.z;
      for (int face = 0; face < 4; ++face) {
        if ((element.boundaryFaces >> face & 1) != 0) addBoundaryFace(element.shape, face, cell);
      }
    }
    for (Id particle = 0; particle < nodes_.size(); ++particle) {
      // A weak spring holds the particle along the directions that its faces leave free. Solving again, with the spring
      // at the last result, takes out its pull along the others.
      Quadratic& offset = nodes_[particle].offset;
      const float stiffness = 0.03F * (offset.hessian.x.x + offset.hessian.y.y + offset.hessian.z.z);
      offset.addSpring(stiffness, {});
      const Vec3 force = offset.force;
      for (int i = 0; i < 2; ++i) offset.force = force + offset.minimum() * stiffness;
      move(particle, offset.minimum() / cell);
    }
    return true;
  }

 private:
  struct Element {
    Tetrahedron shape;
    /// The corners in the order of a path along three edges of the cell.
    Id path[4];
    /// The next entry in each corner's list. An entry is four times an element's index, plus a corner.
    int next[4];
    /// A bit for each corner whose opposite face has no neighbour.
    int boundaryFaces;
    bool isPeeled;
  };
  struct Node {
    Vec3 latticePoint;
    int firstEntry = noId;
    Vec3 normal{};
    bool isDrawn = false;
    Quadratic offset{};
  };

  template <class Visit>
  void forEachElementAt(Id particle, Visit&& visit) const {
    for (int entry = nodes_[particle].firstEntry; entry != noId; entry = elements_[entry / 4].next[entry % 4]) {
      if (!elements_[entry / 4].isPeeled) visit(elements_[entry / 4], entry % 4);
    }
  }

  // Kuhn's six tetrahedra share a diagonal of the cell. Here the diagonals point away from the middle of the grid, so a
  // symmetric body has a symmetric cage, and each tetrahedron of a convex one has a corner inside it.
  bool cutCells(const Lattice& lattice) {
    Array<Id> particleAt;
    const int cellCount = lattice.solidCount(), mostParticles = min(8 * cellCount, lattice.indexLimit());
    if (!particleAt.extend(lattice.indexLimit(), noId) || !elements_.reserve(6 * cellCount) ||
        !nodes_.reserve(mostParticles) || !positions_.reserve(mostParticles)) {
      return false;
    }
    lattice.forEachCell([&](const Cell& cell) {
      for (int order = 0; order < 6 && lattice.isSolid(cell); ++order) {
        Cell at = cell;
        for (int axis = 0; axis < 3; ++axis) at[axis] += int(2 * cell[axis] + 1 < lattice.size()[axis]);
        Element element{};
        for (int i = 0; i < 4; ++i) {
          Id& particle = particleAt[lattice.indexOf(at)];
          if (particle == noId) {
            particle = nodes_.size();
            nodes_.push({Vec3(at)});
            positions_.push(Vec3(at));
          }
          element.shape.corners[i] = element.path[i] = particle;
          const int axis = (order / 2 + i * (1 + order % 2)) % 3;
          at[axis] = 2 * cell[axis] + 1 - at[axis];
        }
        Id* const corners = element.shape.corners;
        if (volumeOf(element.shape, positions_.data()) < 0) std::swap(corners[0], corners[1]);
        for (int i = 0; i < 4; ++i)
          element.next[i] = std::exchange(nodes_[corners[i]].firstEntry, 4 * elements_.size() + i);
        elements_.push(element);
      }
    });
    return true;
  }

  void findBoundary() {
    for (Element& element : elements_) {
      element.boundaryFaces = 0;
      for (int face = 0; face < 4 && !element.isPeeled; ++face) {
        const auto cornerOf = [&](int i) { return element.shape.corners[faceCorners[face][i]]; };
        int sharers = 0;
        forEachElementAt(cornerOf(0), [&](const Element& other, int) {
          int shared = 0;
          for (const Id particle : other.path) shared += int(particle == cornerOf(1) || particle == cornerOf(2));
          sharers += int(shared == 2);
        });
        element.boundaryFaces |= int(sharers == 1) << face;
      }
    }
  }

  /// Where the boundary spans a hole in the mesh, the nearest surface is off to the side, and must not draw it.
  void chooseDrawnParticles() {
    for (const Element& element : elements_) {
      for (int i = 0; i < 12; ++i) {
        if ((element.boundaryFaces >> (i / 3) & 1) == 0) continue;
        Node& node = nodes_[element.shape.corners[faceCorners[i / 3][i % 3]]];
        node.normal -= volumeGradient(element.shape, i / 3, positions_.data());
        node.isDrawn = true;
      }
    }
    for (Node& node : nodes_) {
      if (!node.isDrawn) continue;
      const Vec3 height = node.latticePoint - surface_.closestTo(node.latticePoint).point;
      node.isDrawn = length(height) < nearSurface || dot(normalize(height), normalize(node.normal)) > 0.1F;
    }
  }

  /// Moves a particle, but by no more than takes half of the volume that any of its tetrahedra has to spare.
  void move(Id particle, const Vec3& step) {
    float excess = 1;
    forEachElementAt(particle, [&](const Element& element, int corner) {
      excess = max(excess, -2 * dot(volumeGradient(element.shape, corner, positions_.data()), step) / spareOf(element));
    });
    positions_[particle] += step / excess;
  }

  float spareOf(const Element& element) const {
    return max(6 * volumeOf(element.shape, positions_.data()) - minVolumeShare, epsilon);
  }

  // Takes a Newton step for one particle. With F a tetrahedron's deformation from the lattice, J its determinant and m
  // the least share of volume, the energy is
  //
  //   Σ (|F|² / 2 - (1 - m) log(J - m)) + pull |x - closest point|² / 2
  //
  // The columns of F are the three edges of the tetrahedron's path.
  void relax(Id particle, float pull) {
    const Vec3 position = positions_[particle];
    Quadratic energy;
    forEachElementAt(particle, [&](const Element& element, int corner) {
      for (int i = 0; i < 3; ++i) {
        const Id a = element.path[i], b = element.path[i + 1];
        if (a == particle || b == particle) energy.addSpring(1, positions_[a + b - particle] - position);
      }
      energy.addPlane(1 - minVolumeShare, volumeGradient(element.shape, corner, positions_.data()) / spareOf(element),
                      1);
    });
    if (nodes_[particle].isDrawn) energy.addSpring(pull, surface_.closestTo(position).point - position);
    // The grid bounds the mesh, and keeps the boundary from bulging out through a hole.
    move(particle, min(max(position + energy.minimum(), Vec3{}), gridSize_) - position);
  }

  /// Removes the slivers that lie flat on the surface, with two faces outwards. Their corners all remain in use.
  void peel() {
    for (Element& element : elements_) {
      Vec3 normals[4];
      int count = 0;
      for (int face = 0; face < 4; ++face) {
        if ((element.boundaryFaces >> face & 1) != 0)
          normals[count++] = normalize(volumeGradient(element.shape, face, positions_.data()));
      }
      if (count != 2 || dot(normals[0], normals[1]) < 0.5F || spareOf(element) > 2 * minVolumeShare) continue;
      bool isSpare = true;
      for (const Id particle : element.path) {
        int users = 0;
        forEachElementAt(particle, [&](const Element&, int) { ++users; });
        isSpare &= users > 2;
      }
      element.isPeeled = isSpare;
    }
    findBoundary();
  }

  // A curved surface bulges over a flat face, on average by three quarters of its height over the centre. The face is
  // raised by half of that height, so that the surface is as far inside at the corners as it is outside at the centre.
  void addBoundaryFace(const Tetrahedron& shape, int face, const Vec3& cell) {
    const Vec3 areaVector = volumeGradient(shape, face, positions_.data()) / cell * (-cell.x * cell.y * cell.z / 2);
    const float area = length(areaVector);
    const Vec3 normal = areaVector / area;
    Vec3 center{};
    for (const int corner : faceCorners[face]) center += positions_[shape.corners[corner]] / 3;
    const Vec3 toSurface = surface_.closestTo(center).point - center;
    const float bulge = length(toSurface) < nearSurface ? dot(toSurface * cell, normal) : 0;
    cage_.area += area;
    cage_.volume += 0.75F * bulge * area;
    for (const int corner : faceCorners[face]) {
      cage_.triangles.push(shape.corners[corner]);
      nodes_[shape.corners[corner]].offset.addPlane(1, normal, bulge / 2 - cage_.inset);
    }
  }

  Cage& cage_;
  Array<Vec3>& positions_;
  const TriangleSoup& surface_;
  Vec3 gridSize_{};
  Array<Element> elements_;
  Array<Node> nodes_;
};

bool isFineEnough(const Lattice& lattice) {
  const int count = lattice.solidCount();
  return count >= maxCells || (count >= minCells && float(lattice.insideCount()) >= minFill * float(count));
}

}  // namespace

Vec3 volumeGradient(const Tetrahedron& tetrahedron, int corner, const Vec3* positions) {
  const auto at = [&](int i) { return positions[tetrahedron.corners[faceCorners[corner][i]]]; };
  return cross(at(2) - at(0), at(1) - at(0));
}

float volumeOf(const Tetrahedron& tetrahedron, const Vec3* positions) {
  const Vec3 edge = positions[tetrahedron.corners[3]] - positions[tetrahedron.corners[0]];
  return dot(volumeGradient(tetrahedron, 3, positions), edge) / 6;
}

bool Cage::build(std::span<const Vec3d> points, std::span<const Id> indices, int resolution) {
  if (indices.empty()) return false;
  const OrientedBox box = fitBox(points, indices);
  scale = maxComponent(box.size);
  origin = box.corner + box.axes * box.size * 0.5;
  Array<Vec3> inCells;
  if (minComponent(box.size) <= minThickness * scale || !inCells.resize(int(points.size()))) return false;

  Lattice lattice;
  for (int along = resolution > 0 ? resolution : 6;; along = min(along + 2 * (1 + along / 12), maxResolution)) {
    const Cell size = max(Cell(box.size * (along / scale) + uniform(0.5)), uniform(1));
    for (int i = 0; i < inCells.size(); ++i) inCells[i] = Vec3(box.toLocal(points[size_t(i)]) / box.size * Vec3d(size));
    if (!lattice.build(size, inCells.span(), indices)) return false;
    if (resolution > 0 || along == maxResolution || isFineEnough(lattice)) break;
  }

  const Vec3 size(lattice.size()), cell = Vec3(box.size / scale) / size;
  spacing = minComponent(cell);
  inset = insetShare * spacing;
  TriangleSoup surface(inCells.span(), indices);
  Fitter fitter(*this, surface);
  if (!surface.build() || !fitter.fit(lattice) || !fitter.finish(cell)) return false;
  for (Vec3& position : positions) position = Vec3(box.axes * Vec3d((position - size / 2) * cell));
  return true;
}

}  // namespace engine::particles
