#include "solver/direct/assemblies.h"

namespace engine {

int Assemblies::nodeOf(const Model& model, const JointEnd& end) const {
  return end.body != noId ? nodes_[model.awake.bodies.indexOf(end.body)] : noId;
}

void Assemblies::collect(const Model& model, Id first) {
  foundBodies_.clear();
  foundJoints_.clear();
  const auto visit = [&](Id body) {
    int& node = nodes_[model.awake.bodies.indexOf(body)];
    if (node == noId && foundBodies_.push(body)) node = foundBodies_.size() - 1;
    return node;
  };
  visit(first);
  for (int node = 0; node < foundBodies_.size(); ++node) {
    model.joints.forEachOf(foundBodies_[node], [&](Id joint, Id other) {
      if (model.joints[joint].constraint == noId) return;
      if (other == noId || !model.bodies[other].isDynamic() || visit(other) > node) foundJoints_.push(joint);
    });
  }
}

void Assemblies::add(const Model& model) {
  const Choice choice = chooseSolve(model, foundBodies_.span(), foundJoints_.span());
  if (choice.when == DirectSolve::never || !elimination_.reset(foundBodies_.size())) return;
  for (const Id joint : foundJoints_) {
    const int a = nodeOf(model, model.joints[joint].ends[0]), b = nodeOf(model, model.joints[joint].ends[1]);
    if (a != noId && b != noId) elimination_.connect(a, b);
  }
  const int products = elimination_.run(choice.stretchedBudget);
  const Assembly assembly{{bodies.size(), bodies.size() + foundBodies_.size()},
                          {joints.size(), joints.size() + foundJoints_.size()},
                          rowStarts_.size(),
                          columns_.size(),
                          products > choice.budget ? DirectSolve::onceStretched : choice.when,
                          false};
  if (products > choice.stretchedBudget || !bodies.resize(assembly.bodies.end)) return;

  elimination_.appendPattern(rowStarts_, columns_);
  for (int node = 0; node < foundBodies_.size(); ++node)
    bodies[assembly.bodies.begin + elimination_.rankOf(node)] = foundBodies_[node];
  sortBy(foundJoints_.span(), [&](Id joint) { return std::pair(model.joints[joint].batchKey, joint); });
  for (const Id joint : foundJoints_) {
    const auto rankAt = [&](int side) {
      const int node = nodeOf(model, model.joints[joint].ends[side]);
      return node != noId ? elimination_.rankOf(node) : noId;
    };
    joints.push({joint, {rankAt(0), rankAt(1)}});
  }
  list.push(assembly);
}

bool Assemblies::findAll(const Model& model, IslandSet& islands) {
  const int failures = memory::failureCount();
  ++version_;
  list.clear();
  bodies.clear();
  joints.clear();
  rowStarts_.clear();
  columns_.clear();
  nodes_.clear();
  if (!islands.joints.empty() && !nodes_.extend(islands.bodies.indexLimit(), noId)) return false;
  for (JointConstraint& constraint : islands.joints) {
    constraint.isDirect = false;
    const JointEnd* ends = model.joints[constraint.joint].ends;
    const JointEnd& end = ends[model.bodies[ends[1].body].isDynamic() ? 1 : 0];
    if (nodeOf(model, end) != noId) continue;
    collect(model, end.body);
    if (memory::failureCount() == failures) add(model);
    if (memory::failureCount() != failures) return false;
  }
  islands.assemblyVersion = version_;
  return true;
}

bool Assemblies::update(const Model& model, IslandSet& islands) {
  if (islands.assemblyVersion != version_ && !findAll(model, islands)) return false;
  looseChains.clear();
  for (Assembly& assembly : list) {
    assembly.isActive = assembly.when == DirectSolve::always;
    if (assembly.when == DirectSolve::whileChainIsStrained) {
      if (!looseChains.findBlows(model)) return false;
      assembly.isActive = looseChains.assess(model, partOf(bodies.span(), assembly.bodies));
    } else {
      for (int i = assembly.joints.begin; i < assembly.joints.end && !assembly.isActive; ++i) {
        const Joint& joint = model.joints[joints[i].joint];
        assembly.isActive = assembly.when == DirectSolve::onceStretched ? joint.wasStretched : isStrained(model, joint);
      }
    }
    for (const AssemblyJoint& entry : partOf(joints.span(), assembly.joints))
      islands.joints[model.joints[entry.joint].constraint].isDirect = assembly.isActive;
  }
  return true;
}

}  // namespace engine
