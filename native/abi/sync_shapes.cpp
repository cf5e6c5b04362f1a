// Between what is drawn and what collides: hulls that weigh what their mesh does, and colliders as lines.
#include "abi/abi.h"
#include "sync/drawn_mass.h"
#include "sync/outline.h"

namespace engine::abi {
namespace {

Outline outline;

}  // namespace

/// As geometryAddHull(), with the mass of the solid inside the triangles, which form a closed surface.
ENGINE_EXPORT Id geometryAddDrawnHull(const Vec3* points, int count, const uint32_t* indices, int indexCount,
                                      int maxCorners) {
  Hull hull;
  if (buildHull({points, size_t(count)}, maxCorners, hull, unitsPerMetre()) != HullResult::built) return noId;
  weighAsDrawn(hull, {points, size_t(count)}, {indices, size_t(indexCount)});
  return world().model().geometry.add(std::move(hull));
}

/// Returns how many lines the layer has. They are in metres from the exchange's point.
ENGINE_EXPORT int outlineTrace(OutlineLayer layer) {
  world().settle();
  traceLayer(world().model(), layer, toMetres(exchange.point), outline);
  return outline.lines.size();
}

ENGINE_EXPORT Line* outlineLines() { return outline.lines.data(); }
ENGINE_EXPORT Ink* outlineInks() { return outline.inks.data(); }
ENGINE_EXPORT int outlineFingerprint() { return int(staticFingerprint(world().model())); }

}  // namespace engine::abi
