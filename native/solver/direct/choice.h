// Chooses between the direct solve and the iterative one, for an assembly of jointed bodies.
//
// The direct solve is right for everything, and several times dearer. So it is the rule, and the exceptions are the
// kinds of assembly that come in crowds and that the iterative solve gets right:
//
// - A figure is a small branching tree of ball joints and hinges, with like masses and muscles of a natural strength.
// - A star is one body with lighter ones jointed to it, such as a car, or one body jointed to the scenery, such as a
//   door. Its joints hardly act on each other, and each is solved exactly by itself.
// - A loose chain is a tree of like links on plain ball joints, tied to nothing. Most of the time it falls or lies, and
//   its joints bear next to no load.
// - A net has so many loops that its matrix would fill in.
//
// The kind depends on no pose or velocity, so it stands until a joint or a mass is edited. All but a figure are still
// watched in each step, and are solved directly when they come under a strain that the iterative solve cannot bear.
#pragma once

#include "model/model.h"

namespace engine {

/// An iterative joint at an anchor off the centre takes about 0.1 (h ω)⁴ of the energy in a substep. At this value of
/// h ω, which is 10 rad/s by default, that is 0.1% in a second.
constexpr float greatestTurn = 0.04F;

enum class DirectSolve : uint8_t { never, whileStrained, whileChainIsStrained, onceStretched, always };

struct Choice {
  DirectSolve when;
  /// The most products of blocks that factoring may take. An assembly that needs more is a net, and may take
  /// `stretchedBudget` once one of its joints has been stretched.
  int budget, stretchedBudget;
};

/// `bodies` are the assembly's dynamic bodies, and `joints` all the joints that act on them.
Choice chooseSolve(const Model& model, std::span<const Id> bodies, std::span<const Id> joints);

/// Returns whether the joint of a star needs the direct solve in the coming step.
bool isStrained(const Model& model, const Joint& joint);

/// Returns whether a joint's rows could be changed to these with no effect on the choice.
bool leavesChoice(const JointSet& set, const Joint& joint, std::span<const JointRow> rows);

}  // namespace engine
