#include "abi/abi.h"
#include "model/joint_pose.h"

namespace engine::abi {

/// A joint's frames, in world space.
struct JointFramesRecord {
  Vec3d baseAnchor;
  Vec3d anchor;
  Quatd baseQuaternion;
  Quatd quaternion;
  Quatd translationFrame;
};

struct JointRowRecord {
  double coordinate;
  double axis;
  double low;
  double high;
  double speed;
  double maxForce;
  double stiffness;
  double damping;
  double perMass;
  double endsVector;
};

/// This record lies at the start of the argument buffer's bulk area.
struct JointRecord {
  JointFramesRecord frames;
  double locks;
  double collides;
  double breakForce;
  double breakTorque;
  double steering;
  double isWheel;
  double holdsPose;
  double rowCount;
  JointRowRecord rows[48];
};

namespace {

const JointRecord& jointRecord() { return bulk<JointRecord>()[0]; }

JointSettings jointSettingsFrom(const JointRecord& from) {
  return {Locks(int(from.locks)),
          from.collides != 0,
          float(toMetres(from.breakForce)),
          float(toMetres(toMetres(from.breakTorque))),
          float(from.steering),
          from.isWheel != 0,
          from.holdsPose != 0};
}

float clampToRigid(double value) { return float(clamp(value, -double(rigidThreshold), double(rigidThreshold))); }

struct JointRows {
  JointRow rows[sizeof(JointRecord::rows) / sizeof(JointRowRecord)];
  size_t count;

  explicit JointRows(const JointRecord& joint) : count(size_t(joint.rowCount)) {
    for (size_t i = 0; i < count; ++i) {
      const JointRowRecord& from = joint.rows[i];
      JointRow& row = rows[i];
      row.coordinate = JointCoordinate(int(from.coordinate));
      row.axis = uint8_t(int(from.axis));
      row.perMass = from.perMass != 0;
      row.endsVector = from.endsVector != 0;

      // The units of the coordinate, and of the force or torque along it.
      const double unit = isAngular(row.coordinate) ? 1 : unitsPerMetre();
      const double forceUnit = square(unitsPerMetre()) / unit;
      const double springUnit = row.perMass ? 1 : forceUnit / unit;
      row.low = clampToRigid(from.low / unit);
      row.high = clampToRigid(from.high / unit);
      row.speed = float(clamp(from.speed / unit, -double(maxLinearSpeed), double(maxLinearSpeed)));
      row.maxForce = clampToRigid(from.maxForce / forceUnit);
      row.stiffness = clampToRigid(from.stiffness / springUnit);
      row.damping = clampToRigid(from.damping / springUnit);
    }
  }

  std::span<const JointRow> span() const { return {rows, count}; }
};

const Joint& jointAt(Id jointIndex) { return world().model().joints[jointIndex]; }

}  // namespace

ENGINE_COMMAND(reads::one<JointRecord> | reads::motion)
Id jointAdd(BodyIndex baseIndex, BodyIndex bodyIndex) {
  const JointFramesRecord& frames = jointRecord().frames;
  const JointDefinition definition{{baseIndex, bodyIndex},
                                   {toMetres(frames.baseAnchor), toMetres(frames.anchor)},
                                   {Quat(frames.baseQuaternion), Quat(frames.quaternion)},
                                   Quat(frames.translationFrame)};
  return world().addJoint(definition, jointSettingsFrom(jointRecord()), JointRows(jointRecord()).span());
}

/// Updates a joint from all of the JointRecord but its frames.
ENGINE_COMMAND(reads::one<JointRecord>)
bool jointSet(Id jointIndex) {
  return world().setJoint(jointIndex, jointSettingsFrom(jointRecord()), JointRows(jointRecord()).span());
}
ENGINE_COMMAND(reads::vectors)
void jointSetBaseAnchor(Id jointIndex) { world().setJointAnchor(jointIndex, toMetres(argumentBuffer.point)); }
ENGINE_COMMAND(reads::vectors)
void jointSetTarget(Id jointIndex) { world().setJointTarget(jointIndex, Quat(argumentBuffer.quaternion)); }
ENGINE_COMMAND(reads::vectors)
void jointSetTargetInWorld(Id jointIndex) {
  world().setJointTargetInWorld(jointIndex, Quat(argumentBuffer.quaternion));
}
ENGINE_QUERY(reads::nothing)
void jointGetTarget(Id jointIndex) { argumentBuffer.quaternion = Quatd(jointAt(jointIndex).target); }
ENGINE_COMMAND(reads::bulk<ValueRecord>)
void jointsSetTargets(int count) {
  for (const auto& [index, value] : bulk<ValueRecord>().first(size_t(count))) {
    if (Id(index) != noId) world().setJointTarget(Id(index), Quat(value));
  }
}
ENGINE_QUERY(reads::bulk<ValueRecord>)
void jointsGetTargets(int count) {
  for (auto& [index, value] : bulk<ValueRecord>().first(size_t(count))) {
    if (Id(index) != noId) value = Quatd(jointAt(Id(index)).target);
  }
}
ENGINE_COMMAND(reads::nothing)
void jointRemove(Id jointIndex) { world().removeJoint(jointIndex); }

ENGINE_QUERY(reads::nothing)
int jointCount() { return world().model().joints.count(); }
/// These two walk a body's joints, newest first. An edge is twice the joint's index, or one more.
ENGINE_QUERY(reads::nothing)
Id jointFirstEdge(BodyIndex bodyIndex) { return world().model().joints.firstEdgeOf(bodyIndex); }
ENGINE_QUERY(reads::nothing)
Id jointNextEdge(Id edge) { return jointAt(edge >> 1).ends[edge & 1].next; }
/// Returns zero if no joint has that index.
ENGINE_QUERY(reads::nothing)
int jointGeneration(Id jointIndex) {
  return jointIndex < world().model().joints.idLimit() ? jointAt(jointIndex).generation : 0;
}

/// Leaves the force in the argument buffer's vector and the torque in its point.
ENGINE_QUERY(reads::nothing)
void jointGetLoad(Id jointIndex) {
  argumentBuffer.vector = toUnits(Vec3d(jointAt(jointIndex).force));
  argumentBuffer.point = toUnits(toUnits(Vec3d(jointAt(jointIndex).torque)));
}

/// Leaves the base's anchor in the argument buffer's vector, the body's in its point, and the rotation of the body's
/// frame in the base's in its quaternion.
ENGINE_QUERY(reads::nothing)
void jointGetPose(Id jointIndex) {
  const JointFrames frames(world().model(), jointAt(jointIndex));
  argumentBuffer.vector = toUnits(frames.anchors[0]);
  argumentBuffer.point = toUnits(frames.anchors[1]);
  argumentBuffer.quaternion = Quatd(conjugate(frames.rotations[0]) * frames.rotations[1]);
}

ENGINE_QUERY(reads::nothing)
double jointGetCoordinate(Id jointIndex, JointCoordinate coordinate, int axis) {
  const Joint& joint = jointAt(jointIndex);
  const Float4 value = coordinateOf(JointFrames(world().model(), joint).poses(), coordinate, axis).value;
  if (!isAngular(coordinate)) return toUnits(double(value[0]));
  return (coordinate == JointCoordinate::twist && axis == 0 && joint.unwrapsAngle()
              ? unwrapAngle(value, joint.unwrappedAngle)
              : value)[0];
}

}  // namespace engine::abi
