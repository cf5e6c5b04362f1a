#include "mesh/reduce.h"

#include <algorithm>

#include "base/sort.h"
#include "collide/core.h"

namespace engine {
namespace {

/// This share of the body's tolerance is about as far as a resting body sinks.
constexpr float ridgeShare = 0.1F;

/// A point is among the outermost if its squared distance from the body's centre is this share of the greatest.
constexpr float outermostShare = 0.999F;

/// Orders a patch's points. The solver takes them in turn, which adds a little spin to an impact. The spin is least if
/// the points go round the patch from the top, in the same order in every step. The slant breaks ties along level
/// edges.
/// Test: "a deck of chamfered hulls as one mesh is level", in decks.test.js.
void putInOrder(ContactPatch& patch) {
  constexpr Vec3 slantingDown{0.3F, -1, 0.17F};
  sortBy(std::span(patch.points, size_t(patch.count)),
         [&](const ContactPoint& point) { return dot(point.position, slantingDown); });
  if (patch.count == maxPatchPoints) std::swap(patch.points[2], patch.points[3]);
}

/// Returns the gradient of the separation over a patch's first two points and the one at index `third`. Across a row of
/// points it is zero.
Vec3 slopeOf(const ContactPatch& patch, int third) {
  const ContactPoint& first = patch.points[0];
  Vec3 slope{}, known{};
  for (const int i : {1, third}) {
    if (i >= patch.count) break;
    const Vec3 delta = patch.points[i].position - first.position;
    const Vec3 fresh = delta - patch.normal * dot(delta, patch.normal) - known * dot(delta, known);
    const float size = max(length(fresh), flushHeight);
    known = fresh / size;
    slope += known * ((patch.points[i].separation - first.separation - dot(slope, delta)) / size);
  }
  return slope;
}

/// On rough ground, the points that span the most area may hover while the body stands on peaks between them, and it
/// would rock on the one peak that was kept. In that case, this moves the touching points to the front and returns
/// them. They are always fewer than `points`.
/// Test: "slabs rest on the peaks", in rough.test.js.
std::span<ContactPoint> missedSupports(std::span<ContactPoint> points, const MeshPatch& patch, const MeshBody& body) {
  // Beside a sharp ridge there are points that hover only just, and a flat face that dropped on to them would rock.
  // There the test is finer, and takes in all four points.
  // Test: "a deck of logs as one mesh is level", in decks.test.js.
  const bool onRidges = patch.nearRim && !isRound(body.convex.shape);
  const float tolerance = onRidges ? ridgeShare * body.tolerance : body.tolerance;
  // A point that stands out by less than this from the plane of the patch is no peak.
  const float leastPeak = tolerance / 2;
  const ContactPoint& deepest = patch.points[0];
  const float highest = max(deepest.separation, 0.0F) + tolerance;
  const auto touches = [&](const ContactPoint& point) { return point.separation <= highest; };
  if (int(points.size()) == patch.count || std::all_of(patch.points, patch.points + patch.count, touches)) return {};

  const Vec3 slope = slopeOf(patch, 2);
  const Vec3 otherSlope = onRidges && patch.count == maxPatchPoints ? slopeOf(patch, 3) : slope;
  size_t count = 0;
  bool hasPeak = false;
  for (const ContactPoint& point : points) {
    if (!touches(point)) continue;
    const Vec3 delta = point.position - deepest.position;
    hasPeak |= deepest.separation + max(dot(slope, delta), dot(otherSlope, delta)) - point.separation > leastPeak;
    points[count++] = point;
  }
  return points.first(hasPeak ? count : 0);
}

}  // namespace

void reduceGroup(const MeshBody& body, const MeshContacts& contacts, const ContactGroup& group, ContactPoint* gathered,
                 Array<MeshPatch>& patches) {
  MeshPatch patch;
  patch.normal = group.normal;
  patch.location = contacts.list[group.first].location;
  patch.isOnEdge = contacts.list[group.first].kind == ContactKind::edge;
  patch.nearRim = false;
  size_t count = 0;
  float farthest = 0;
  for (Id contactIndex = group.last; contactIndex != noId; contactIndex = contacts.list[contactIndex].next) {
    const MeshContact& contact = contacts.list[contactIndex];
    patch.nearRim |= contact.hasActiveEdge();
    // A round body's points slide over its surface to stay under its core. Otherwise they would stop it rolling.
    // Test: AFlatFloorGivesNoGhostCollisions.
    const Vec3 slide = (contact.normal - group.normal) * coreRadius(body.convex.shape);
    for (const ContactPoint& point : contacts.pointsOf(contact)) {
      gathered[count] = {point.position + slide, point.separation};
      farthest = max(farthest, lengthSquared(gathered[count++].position - body.center));
    }
  }
  // The outermost points go first, so that they win every tie. A point where a triangle's edge crosses a face would
  // waste one of the four, and put the friction off centre.
  // Test: ARestingBoxStandsOnItsFourCorners, and "slides straight", in tests/physics/sliding.test.js.
  for (size_t i = 0, front = 0; i < count; ++i) {
    if (lengthSquared(gathered[i].position - body.center) > outermostShare * farthest)
      std::swap(gathered[front++], gathered[i]);
  }
  for (std::span<ContactPoint> left(gathered, count); !left.empty();) {
    reducePoints(left, mergeDistanceOf(body.convex.shape), patch);
    left = missedSupports(left, patch, body);
    patch.isRough = !left.empty();
    putInOrder(patch);
    patches.push(patch);
  }
}

}  // namespace engine
