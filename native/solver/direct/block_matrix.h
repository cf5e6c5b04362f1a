// A sparse, symmetric, positive definite matrix of 6 × 6 blocks, with a block row for each body of an assembly. It is
// factored in place as Uᵀ D⁻¹ U, which is Cholesky's method without square roots (Golub and Van Loan, "Matrix
// Computations", chapter 4). It holds doubles, since its entries span the ratio of a joint's stiffness to a light body.
#pragma once

#include "base/jobs.h"
#include "math/vector.h"

namespace engine {

/// A linear and an angular vector, such as a body's velocity or its part of a Jacobian.
struct Vec6 {
  lanes::Doubles pairs[3];

  static Vec6 of(const Vec3d& linear, const Vec3d& angular) {
    using lanes::Doubles;
    return {{Doubles{linear.x, linear.y}, Doubles{linear.z, angular.x}, Doubles{angular.y, angular.z}}};
  }
  Vec3d linear() const { return {(*this)[0], (*this)[1], (*this)[2]}; }
  Vec3d angular() const { return {(*this)[3], (*this)[4], (*this)[5]}; }

  double& operator[](int i) { return reinterpret_cast<double*>(pairs)[i]; }
  double operator[](int i) const { return reinterpret_cast<const double*>(pairs)[i]; }

  void addScaled(const Vec6& other, double scale) {
    pairs[0] += other.pairs[0] * scale;
    pairs[1] += other.pairs[1] * scale;
    pairs[2] += other.pairs[2] * scale;
  }
  friend double dot(const Vec6& a, const Vec6& b) {
    const lanes::Doubles sum = a.pairs[0] * b.pairs[0] + a.pairs[1] * b.pairs[1] + a.pairs[2] * b.pairs[2];
    return sum[0] + sum[1];
  }
};

struct Block {
  Vec6 rows[6];

  /// Adds scale a bᵀ.
  void addOuter(const Vec6& a, const Vec6& b, double scale);
};

/// Where the blocks on and above the diagonal are, including those that factoring fills in. Row i has the blocks from
/// `rowStarts[i]` up to `rowStarts[i + 1]`, in the order of their `columns`, so its first block is on the diagonal.
struct BlockPattern {
  int size;
  const int* rowStarts;
  const int* columns;

  int blockCount() const { return rowStarts[size]; }
  /// Returns the index of a block that the pattern has.
  int find(int row, int column) const {
    int index = rowStarts[row];
    while (columns[index] != column) ++index;
    return index;
  }
};

struct BlockMatrix {
  BlockPattern pattern;
  Block* blocks;

  Block& diagonal(int row) const { return blocks[pattern.rowStarts[row]]; }
  /// Replaces the blocks by U, with the reciprocals of D on its diagonal.
  void factor() const;
  /// Replaces b by the solution x of A x = b. The matrix must have been factored.
  void solve(Vec6* b) const;
};

}  // namespace engine
