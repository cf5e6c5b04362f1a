#include "solver/soft/joint_kernels.h"

#include "solver/joint/block.h"
#include "solver/joint/jacobians.h"
#include "solver/joint/parts.h"
#include "solver/joint/store.h"

namespace engine {

void solveJoints(const JointPass& pass, Range range) {
  const Softness soft = Softness::ofSpring(jointCyclesPerSubstep / pass.substep, jointDampingRatio, pass.substep);
  for (JointBatch& batch : pass.batchesOf(range)) {
    if (batch.block != noId) {
      solveBlock(pass, batch, soft, JointPhase::biased);
      continue;
    }
    JointMotion motion(batch, pass.velocities);
    motion.moveImpulseToAnchors();
    const Vec3x4 stop = batch.effectiveMass * (motion.relativeLinear() + pointBiasOf(batch.separation, soft));
    motion.add(batch.appliedImpulse * (soft.massScale - 1) - stop * soft.massScale);
    motion.write(pass.velocities);
  }
}

void relaxJoints(const JointPass& pass, Range range) {
  forEachChunk(pass, range, [&](std::span<JointBatch> batches) {
    updateJacobians(pass, batches, 0);
    for (JointBatch& batch : batches) {
      if (batch.block != noId) {
        solveBlock(pass, batch, Softness::unbiased(), JointPhase::relax);
      } else {
        JointMotion motion(batch, pass.velocities);
        motion.add(batch.effectiveMass * -motion.relativeLinear());
        motion.write(pass.velocities);
      }
      accumulateStepImpulse(pass, batch);
    }
  });
}

}  // namespace engine
