// The exports that link drawn shapes and colliders: hulls with the mass properties of their mesh, and debug lines.
#include "abi/abi.h"
#include "render/debug_draw.h"
#include "render/mesh_mass.h"

namespace engine::abi {
namespace {

DebugLines debugLines;

}  // namespace

/// Works as geometryAddHull() does, but gives the hull the mass of the solid inside the triangles, which form a closed
/// surface.
ENGINE_COMMAND(reads::nothing)
Id geometryAddDrawnHull(const Vec3* points, int count, const uint32_t* indices, int indexCount, int maxCorners) {
  Hull hull;
  if (buildHull({points, size_t(count)}, maxCorners, hull, unitsPerMetre()) != HullResult::built) return noId;
  setMassFromMesh(hull, {points, size_t(count)}, {indices, size_t(indexCount)});
  return geometry().add(std::move(hull));
}

/// Gives a new mesh the mass properties of the argument buffer's shape, whose lengths are those of the mesh's points.
ENGINE_COMMAND(reads::records)
void geometrySetSolid(Id meshIndex) {
  const ColliderRecord& record = argumentBuffer.collider;
  const Hull* const hull = record.geometry == noId ? nullptr : &geometry().hull(Id(record.geometry));
  Solid solid = solidOf({ShapeType(int(record.type)), Vec3(record.size), float(record.halfHeight), {hull}});
  if (hull != nullptr) solid.centroid += Vec3d(hull->origin * Vec3(record.size));
  geometry().editMesh(meshIndex).solid = solid;
}

/// Draws one layer of debug lines, and returns how many there are. They are in metres from the argument buffer's point.
ENGINE_QUERY(reads::vectors | reads::allMotions | reads::derivedData)
int debugDrawLayer(DebugLayer layer) {
  world().flushChanges();
  drawLayer(world().model(), world().vehicles(), layer, toMetres(argumentBuffer.point), debugLines);
  return debugLines.lines.size();
}

ENGINE_LOCAL(reads::nothing)
Line* debugLinesAddress() { return debugLines.lines.data(); }
ENGINE_LOCAL(reads::nothing)
DebugColor* debugColorsAddress() { return debugLines.colors.data(); }
ENGINE_QUERY(reads::nothing)
int debugStaticFingerprint() { return int(staticFingerprint(world().model())); }

}  // namespace engine::abi
