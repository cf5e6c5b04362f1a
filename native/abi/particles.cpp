// Cloth, rope and fluid. Each is a system, which is named by its index. The records here are in SI units, and so is
// any other argument that says so.
#include "abi/abi.h"
#include "particles/emitter.h"
#include "particles/material.h"
#include "query/queries.h"
#include "tools/cloth/builder.h"
#include "tools/cloth/pinning.h"

namespace engine::abi {

using particles::Column;
using particles::RenderFormat;

/// See SystemDefinition. The layers are in the argument buffer's collider.
struct SystemRecord {
  double friction;
  double canSleep;
  double substeps;
  double timestep;
};

/// See ClothDefinition.
struct ClothRecord {
  SystemRecord system;
  double isRope;
  double thickness;
  double mass;
  double stretchStiffness;
  double bendStiffness;
  double damping;
  double selfCollision;
};

/// See FluidDefinition.
struct FluidRecord {
  SystemRecord system;
  double spacing;
  double capacity;
  Vec3d freeAxes;
  double thickness;
  double density;
  double viscosity;
  double elasticity;
  double plasticity;
  double yieldRatio;
  double tension;
  double stickiness;
};

struct ParticleViewRecord {
  /// The matrix from world space to the object's space, in the user's units and column by column.
  double worldToObject[16];
  /// The place between the previous step, at 0, and the last one, at 1.
  double alpha;
};

namespace {

particles::Store& store() { return world().particles().store(); }
particles::System& systemAt(Id systemIndex) { return *store().system(systemIndex); }

particles::SystemDefinition definitionFrom(const SystemRecord& record) {
  return {.groups = maskOf(argumentBuffer.collider.groups),
          .collidesWith = maskOf(argumentBuffer.collider.collidesWith),
          .friction = record.friction,
          .canSleep = record.canSleep != 0,
          .substeps = int(record.substeps),
          .timestep = record.timestep,
          .unitsPerMetre = unitsPerMetre()};
}

}  // namespace

// Every kind of system.

ENGINE_COMMAND(reads::nothing)
void particlesRemove(Id systemIndex) { store().remove(systemIndex); }

/// Wakes the bodies that a system may be holding up, before it is removed or after it has changed.
ENGINE_COMMAND(reads::nothing)
void particlesWakeBodies(Id systemIndex) {
  world().flushChanges();
  world().particles().wakeBodies(systemIndex);
}

ENGINE_QUERY(reads::nothing)
int particlesVertexCount(Id systemIndex) { return systemAt(systemIndex).vertexCount; }
ENGINE_QUERY(reads::nothing)
bool particlesIsAsleep(Id systemIndex) { return systemAt(systemIndex).isAsleep; }
/// Returns a number that changes with each step in which the system is awake.
ENGINE_QUERY(reads::nothing)
uint32_t particlesGetRevision(Id systemIndex) { return systemAt(systemIndex).revision; }
/// Returns three floats for each vertex, in world space.
ENGINE_QUERY(reads::nothing)
void* particlesPositionsAddress(Id systemIndex) { return store().addressOf(systemIndex, Column::worldPositions); }

/// Takes a ParticleViewRecord from the bulk area. Returns the floats for a renderer, or null if memory runs out, and
/// leaves the corners of their AABB in the argument buffer's point and vector.
ENGINE_QUERY(reads::one<ParticleViewRecord>)
const float* particlesGetRenderBuffer(Id systemIndex, RenderFormat format) {
  const ParticleViewRecord& view = bulk<ParticleViewRecord>()[0];
  Vec3d columns[4];
  for (size_t i = 0; i < 4; ++i) {
    columns[i] = {view.worldToObject[4 * i], view.worldToObject[4 * i + 1], view.worldToObject[4 * i + 2]};
  }
  // The translation is found in doubles, because both the system and the object may be far from the world's origin.
  const Vec3d& origin = systemAt(systemIndex).origin;
  const Vec3d translation = toUnits(columns[0] * origin.x + columns[1] * origin.y + columns[2] * origin.z) + columns[3];
  Float4 transform[4];
  for (int i = 0; i < 4; ++i) transform[i] = pack(Vec3(i < 3 ? toUnits(columns[i]) : translation));

  particles::RenderBuffer& buffer = world().particles().renderBuffer();
  const float* floats = buffer.write(store(), systemIndex, format, float(view.alpha), transform);
  argumentBuffer.point = Vec3d(buffer.bounds.lower);
  argumentBuffer.vector = Vec3d(buffer.bounds.upper);
  return floats;
}

ENGINE_COMMAND(reads::nothing)
void replicaRetireSystem(Id systemIndex) { world().particles().replication().retire(systemIndex); }
ENGINE_QUERY(reads::nothing)
int replicaAppliedCount(Id systemIndex) { return world().particles().replication().appliedCount(systemIndex); }

// Cloth and rope.

/// Takes a ClothRecord from the bulk area, and points in metres in world space. Returns the system index. It returns
/// noId, and changes nothing, if memory runs out or the source has no area or length.
ENGINE_COMMAND(reads::one<ClothRecord>)
Id clothCreate(const Vec3d* points, int pointCount, const uint32_t* indices, int indexCount, const Id* pinned,
               int pinnedCount) {
  const ClothRecord& record = bulk<ClothRecord>()[0];
  particles::ClothTopology topology;
  const bool isBuilt = record.isRope != 0
                           ? topology.buildRope({points, size_t(pointCount)})
                           : topology.buildSurface({points, size_t(pointCount)}, {indices, size_t(indexCount)});
  if (!isBuilt || topology.extent == 0) return noId;
  const particles::ClothDefinition definition{.system = definitionFrom(record.system),
                                              .thickness = record.thickness,
                                              .mass = record.mass,
                                              .stretchStiffness = record.stretchStiffness,
                                              .bendStiffness = record.bendStiffness,
                                              .damping = record.damping,
                                              .selfCollision = record.selfCollision != 0};
  return particles::addCloth(store(), topology, definition, {pinned, size_t(pinnedCount)});
}

/// Leaves the position of a vertex in the argument buffer's vector, in metres in world space and at full precision.
ENGINE_QUERY(reads::nothing)
void clothGetVertex(Id systemIndex, Id vertex) {
  const Id particle = store().at<Id>(systemIndex, Column::vertices)[vertex];
  const Float4 position = store().at<Float4>(systemIndex, Column::positions)[particle];
  argumentBuffer.vector = systemAt(systemIndex).origin + Vec3d(xyz(position));
}

/// Pins vertices to points in metres: in the body's frame, or in world space if `bodyIndex` is noId. The host gives the
/// points so that a worker pins them where its replica showed them. Returns false if memory runs out.
ENGINE_COMMAND(reads::nothing)
bool clothPin(Id systemIndex, const Id* vertices, const Vec3d* points, int count, BodyIndex bodyIndex) {
  const int32_t generation = bodyIndex != noId ? world().model().bodies[bodyIndex].generation : 0;
  return particles::pinVertices(store(), systemIndex, {vertices, size_t(count)}, points, bodyIndex, generation);
}

/// Gives a loaded cloth its pins, each with its own body. It is here because it needs the particles' module.
ENGINE_LOCAL(reads::nothing)
bool loadPins(Id systemIndex, const Id* vertices, const Vec3d* points, const Id* bodies, int count) {
  Array<particles::Pin> pins;
  if (!pins.reserve(count)) return false;
  for (int i = 0; i < count; ++i)
    pins.push(
        {points[i], vertices[i], bodies[i], bodies[i] != noId ? world().model().bodies[bodies[i]].generation : 0});
  return particles::setPins(store(), systemIndex, pins.span());
}

/// Returns false if memory runs out.
ENGINE_COMMAND(reads::nothing)
bool clothUnpin(Id systemIndex, const Id* vertices, int count) {
  return particles::unpinVertices(store(), systemIndex, {vertices, size_t(count)});
}

/// Takes the target from the argument buffer's point. Returns false if the vertex is not pinned to the world.
ENGINE_COMMAND(reads::vectors)
bool clothMovePin(Id systemIndex, Id vertex) {
  return particles::movePin(store(), systemIndex, vertex, toMetres(argumentBuffer.point));
}

/// Takes the velocity from the argument buffer's vector.
ENGINE_COMMAND(reads::vectors)
void clothSetWind(Id systemIndex) { particles::setWind(systemAt(systemIndex), Vec3(toMetres(argumentBuffer.vector))); }

// Fluid.

/// Takes a FluidRecord from the bulk area. Returns the system index, or noId if memory runs out.
ENGINE_COMMAND(reads::one<FluidRecord>)
Id fluidCreate() {
  const FluidRecord& record = bulk<FluidRecord>()[0];
  return store().add(particles::fluidSystem({.system = definitionFrom(record.system),
                                             .spacing = record.spacing,
                                             .capacity = int(record.capacity),
                                             .freeAxes = Vec3(record.freeAxes),
                                             .thickness = record.thickness,
                                             .density = record.density,
                                             .viscosity = record.viscosity,
                                             .elasticity = record.elasticity,
                                             .plasticity = record.plasticity,
                                             .yieldRatio = record.yieldRatio,
                                             .tension = record.tension,
                                             .stickiness = record.stickiness}));
}

ENGINE_COMMAND(reads::nothing)
bool fluidReserve(Id systemIndex, int more) { return particles::reserveParticles(store(), systemIndex, more); }

/// Adds particles at the points in the bulk area, with the argument buffer's vector as their velocity, until the fluid
/// is full. It leaves out the points within `clearance` of a solid, unless that is negative. fluidReserve() must have
/// made room. A replica tests the points against its own broad phase, and the next update corrects the result.
ENGINE_COMMAND(reads::bulk<Vec3d>)
void fluidAdd(Id systemIndex, int count, double clearance) {
  world().flushChanges();
  const particles::System& system = systemAt(systemIndex);
  const QueryScope scope{world().model(), world().broadphase(), {system.collision.collidesWith, false, {}}};
  for (const Vec3d& point : bulk<Vec3d>().first(size_t(count))) {
    if (system.count == system.fluid.capacity) return;
    const Vec3d position = toMetres(point);
    if (clearance >= 0 && closestPoint(scope, position, float(toMetres(clearance)))) continue;
    particles::addParticle(store(), systemIndex, position, Vec3(toMetres(argumentBuffer.vector)));
  }
}

/// Removes the particles inside or outside the box from the argument buffer's point to its vector. Returns how many it
/// removed, or -1 if memory runs out.
ENGINE_COMMAND(reads::vectors)
int fluidDrain(Id systemIndex, bool inside) {
  const int count = particles::drainParticles(store(), systemIndex, toMetres(argumentBuffer.point),
                                              toMetres(argumentBuffer.vector), inside);
  if (count > 0) particlesWakeBodies(systemIndex);
  return count;
}

}  // namespace engine::abi
