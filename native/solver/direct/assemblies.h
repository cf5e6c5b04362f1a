// Finds the assemblies that are solved directly, and the patterns of their matrices. An assembly is a set of dynamic
// bodies that joints connect. All of this follows from the awake joints and their bodies' masses, and is kept until
// those change.
#pragma once

#include "solver/direct/block_matrix.h"
#include "solver/direct/choice.h"
#include "solver/direct/elimination.h"
#include "solver/direct/loose_chains.h"

namespace engine {

/// A joint of an assembly.
struct AssemblyJoint {
  Id joint;
  /// The rows of its bodies in the matrix, or noId for a body that is not dynamic.
  int nodes[2];
};

struct Assembly {
  /// Its ranges of the lists in Assemblies.
  Range bodies, joints;
  /// Where its BlockPattern starts in those lists.
  int firstRowStart, firstColumn;
  DirectSolve when;
  /// Whether it is solved directly in this step.
  bool isActive;
};

class Assemblies {
 public:
  Array<Assembly> list;
  /// Each assembly's bodies are in the order of its matrix, and its joints in the order of their batch keys.
  Array<Id> bodies;
  Array<AssemblyJoint> joints;
  LooseChains looseChains;

  /// Brings the lists and each JointConstraint::isDirect up to date. Returns false if memory runs out.
  [[nodiscard]] bool update(const Model& model, IslandSet& islands);

  BlockPattern patternOf(const Assembly& assembly) const {
    return {assembly.bodies.end - assembly.bodies.begin, &rowStarts_[assembly.firstRowStart],
            &columns_[assembly.firstColumn]};
  }

 private:
  [[nodiscard]] bool findAll(const Model& model, IslandSet& islands);
  /// Lists the bodies and joints that are connected to a body, and numbers the bodies in `nodes_`.
  void collect(const Model& model, Id first);
  /// Adds the collected assembly to the lists, unless it is left to the iterative solve.
  void add(const Model& model);
  int nodeOf(const Model& model, const JointEnd& end) const;

  Array<int> rowStarts_, columns_;
  /// See IslandSet::assemblyVersion.
  uint64_t version_ = 1;

  Elimination elimination_;
  /// Indexed by awakeIndex. It holds each collected body's place in `foundBodies_`, and otherwise noId.
  Array<int> nodes_;
  Array<Id> foundBodies_, foundJoints_;
};

}  // namespace engine
