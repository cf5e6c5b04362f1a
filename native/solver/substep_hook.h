// Lets a subsystem solve constraints of its own in every substep, as the wheels of vehicles are. Two awake bodies that
// such a constraint joins must be listed in IslandSet::couplings, which puts them in one group.
#pragma once

#include "solver/integrator.h"

namespace engine {

/// One substep of one group.
struct SubstepPass {
  const Groups& groups;
  Integrator& integrator;
  /// The hook may move only the bodies for which Groups::islandBatchOf() returns this.
  int group;
  float substep;
  bool isFirst, isLast;
};

/// Different groups call these at the same time, from different threads.
class SubstepHook {
 public:
  /// Applies the accumulated impulses. The soft step calls this before its first substep only, since it then repeats
  /// whatever changed a velocity in the substep before. XPBD calls it before every substep.
  virtual void warmStart(const SubstepPass& pass) = 0;
  /// Corrects those impulses, ahead of the contacts and joints.
  virtual void solve(const SubstepPass& pass) = 0;

 protected:
  ~SubstepHook() = default;
};

}  // namespace engine
