#include "abi/abi.h"

namespace engine::abi {

Shape shapeFrom(const ColliderRecord& record) {
  // The points of hulls and meshes stay in the user's units: their size is a scale, which converts them as well.
  const Shape unscaled{
      ShapeType(int(record.type)), Vec3(toMetres(record.size)), float(toMetres(record.halfHeight)), {}};
  return scaled(unscaled, Vec3(record.scale));
}

Collider colliderFrom(const ColliderRecord& record) {
  const Shape shape = shapeFrom(record);
  const double units = unitsPerMetre();

  Collider collider;
  collider.type = shape.type;
  collider.size = shape.size;
  collider.halfHeight = shape.halfHeight;
  collider.geometry = Id(record.geometry);
  collider.sensor = record.sensor != 0;
  collider.offset = Vec3(toMetres(record.offset));
  collider.rotation = Quat(record.rotation);
  collider.density = float(record.density * units * units * units);
  collider.filter = {maskOf(record.groups), maskOf(record.collidesWith)};
  collider.material = {float(record.friction), float(record.restitution), float(record.rollingResistance),
                       CombineRule(int(record.frictionRule)), CombineRule(int(record.restitutionRule))};
  collider.extras = Id(record.extras);
  if (collider.extras == noId) return collider;

  const ColliderExtras& extras = geometry().extras(collider.extras);
  collider.isWater = extras.water.density > 0;
  collider.sensor |= collider.isWater;
  collider.isConveyor = !collider.sensor && extras.surfaceVelocity != Vec3{};
  collider.isOneWay = extras.oneWay != Vec3{};
  collider.hasSurfaces = !extras.surfaces.empty();
  return collider;
}

/// Cuts the list of colliders for the next bodies down to `index` entries, and appends the argument buffer's collider.
ENGINE_COMMAND(reads::records)
bool colliderStage(int index) {
  instance->staged.truncate(index);
  return instance->staged.push(colliderFrom(argumentBuffer.collider));
}

ENGINE_COMMAND(reads::records)
Id colliderAdd(BodyIndex bodyIndex) { return world().addCollider(bodyIndex, colliderFrom(argumentBuffer.collider)); }
ENGINE_COMMAND(reads::records)
void colliderSet(BodyIndex bodyIndex, Id colliderIndex) {
  world().setCollider(bodyIndex, colliderIndex, colliderFrom(argumentBuffer.collider));
}
ENGINE_COMMAND(reads::nothing)
void colliderRemove(BodyIndex bodyIndex, Id colliderIndex) { world().removeCollider(bodyIndex, colliderIndex); }

/// `holes` may be null. Returns false without memory.
ENGINE_COMMAND(reads::nothing)
bool colliderSetHeights(BodyIndex bodyIndex, Id colliderIndex, int column, int row, int columns, int rows,
                        const float* heights, const uint8_t* holes) {
  return world().setHeights(bodyIndex, colliderIndex, {{column, column + columns, row, row + rows}, heights, holes});
}

ENGINE_QUERY(reads::nothing)
Id colliderGeometry(Id colliderIndex) { return world().model().colliders[colliderIndex].geometry; }
ENGINE_QUERY(reads::nothing)
Id colliderFirst(BodyIndex bodyIndex) { return world().model().bodies[bodyIndex].firstCollider; }
ENGINE_QUERY(reads::nothing)
Id colliderNext(Id colliderIndex) { return world().model().colliders[colliderIndex].next; }

/// The caller holds a reference to the geometry that each geometryAdd function makes. They return noId if they fail.
ENGINE_COMMAND(reads::nothing)
Id geometryAddHull(const Vec3* points, int count, int maxCorners) {
  Hull hull;
  if (buildHull({points, size_t(count)}, maxCorners, hull, unitsPerMetre()) != HullResult::built) return noId;
  return geometry().add(std::move(hull));
}

ENGINE_COMMAND(reads::nothing)
Id geometryAddMesh(const Vec3* positions, int count, const uint32_t* indices, int indexCount) {
  TriangleMesh mesh;
  if (!buildMesh({positions, size_t(count)}, {indices, size_t(indexCount)}, mesh)) return noId;
  return geometry().add(std::move(mesh));
}

ENGINE_COMMAND(reads::nothing)
Id geometryAddHeightfield(int columns, int rows, double width, double depth, double thickness, const float* heights,
                          const uint8_t* holes) {
  TriangleMesh mesh;
  if (!buildHeightfield({columns, rows, width, depth, float(thickness)}, heights, holes, mesh)) return noId;
  return geometry().add(std::move(mesh));
}

ENGINE_COMMAND(reads::records)
Id geometryAddExtras(const SurfaceMaterial* surfaces, int surfaceCount) {
  const ExtrasRecord& record = argumentBuffer.extras;
  const double units = unitsPerMetre();
  ColliderExtras extras{
      Vec3(toMetres(record.surfaceVelocity)),
      Vec3(normalize(record.oneWay)),
      {float(record.density * units * units * units), float(record.drag), Vec3(toMetres(record.flow))},
      {}};
  return extras.surfaces.assign({surfaces, size_t(surfaceCount)}) ? geometry().add(std::move(extras)) : noId;
}

/// Gives surface indices to a mesh or a heightfield that has just been made. Returns false without memory.
ENGINE_COMMAND(reads::nothing)
bool geometrySetSurfaces(Id geometryIndex, const uint16_t* indices, int count) {
  return geometry().editMesh(geometryIndex).surfaceIndices.assign({indices, size_t(count)});
}

ENGINE_QUERY(reads::nothing)
void geometryReadHeights(Id geometryIndex, float* heights, uint8_t* holes) {
  geometry().mesh(geometryIndex).grid().read(heights, holes);
}

/// Returns the bytes of memory that a mesh or a heightfield takes.
ENGINE_QUERY(reads::nothing)
int geometryMeshBytes(Id geometryIndex) { return int(geometry().mesh(geometryIndex).byteCount()); }
ENGINE_COMMAND(reads::nothing)
void geometryRetain(Id geometryIndex) { geometry().retain(geometryIndex); }
ENGINE_COMMAND(reads::nothing)
void geometryRelease(Id geometryIndex) { geometry().release(geometryIndex); }
ENGINE_QUERY(reads::nothing)
uint32_t geometryGeneration(Id geometryIndex) { return geometry().generation(geometryIndex); }
ENGINE_QUERY(reads::nothing)
int geometryCount() { return geometry().count(); }

}  // namespace engine::abi
