#include "mesh/mesh_contact.h"

#include "collide/core.h"
#include "mesh/edges.h"

namespace engine {

MeshBody::MeshBody(const Convex& convex, float margin) : convex(convex), margin(margin) {
  const Ball ball = innerBall(convex.shape);
  center = convex.position + convex.rotation * ball.center;
  boundingRadius = outerRadius(convex.shape);
  innerRadius = ball.radius;
  shallow = min(speculativeDistance, 0.5F * ball.radius);
  tolerance = negligibleDepth * toleranceScale(ball.radius);
  steep = convex.shape.type == ShapeType::box || isRound(convex.shape);
  curved = !steep && convex.shape.type != ShapeType::hull;
}

int MeshContact::touchingEdges() const {
  // This maps the touching corners to edges: the edge between two corners, or both edges at one.
  static constexpr uint8_t edgesOf[] = {0, 0b101, 0b011, 0b001, 0b110, 0b100, 0b010, 0};
  return edgesOf[touching];
}

bool MeshContact::touchesActiveEdge() const {
  const float side = dot(normal, faceNormal);
  const int active = (side > -sinSmooth ? activeEdgesNear : 0) | (side < sinSmooth ? activeEdgesFar : 0);
  return (active & touchingEdges()) != 0;
}

const ContactPoint& MeshContacts::deepestOf(const MeshContact& contact) const {
  const ContactPoint* deepest = &points[contact.firstPoint];
  for (const ContactPoint& point : pointsOf(contact))
    deepest = point.separation < deepest->separation ? &point : deepest;
  return *deepest;
}

}  // namespace engine
