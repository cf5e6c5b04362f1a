#include "water/floating_body.h"

#include "broadphase/body_tolerances.h"
#include "math/gather.h"
#include "water/submerged.h"

namespace engine {
namespace {

/// These are β sqrt(g) and ζ. They are chosen so that a dropped crate bobs a few times.
constexpr float linearDragFactor = 1.25F;
constexpr float waveDampingRatio = 0.2F;
/// Form drag slows a spin ω at this share of the rate ω μ / m.
constexpr float spinDragShare = 0.15F;
/// Form drag grows faster than the speed, so it needs this many times the added mass that its c suggests.
constexpr float formDragSlope = 1.5F;

/// A body stays awake while it bobs by more than this share of its draught.
constexpr float restingBobShare = 0.002F;

/// Drag leaves alone a speed that is this low, which would otherwise decay into slow, denormal numbers.
Vec3 withoutResidue(Float4 velocity) { return xyz(keep(abs(velocity) > 1e-9F, velocity)); }

/// Returns the part of a rate times the timestep that is integrated implicitly.
float stiffPart(float x) { return x * x / (1 + x); }

/// Returns the share of the range from `lower` to `upper` that is within some limits, and adds how far its middle is
/// from the whole range's to `shift`.
float shareWithin(float lower, float upper, float lowest, float highest, float& shift) {
  const float below = max(lowest - lower, 0.0F), above = max(upper - highest, 0.0F);
  if (below + above == 0) return 1;
  shift += (below - above) / 2;
  return max(1 - (below + above) / (upper - lower + tiny), 0.0F);
}

}  // namespace

FloatingBody::FloatingBody(const Model& model, Id bodyIndex)
    : model_(model),
      body_(model.bodies[bodyIndex]),
      center_(body_.worldCenter()),
      velocity_(withoutResidue(model.velocityOf(bodyIndex).linear)),
      spin_(withoutResidue(model.velocityOf(bodyIndex).angular)),
      gravity_(model.gravityOf(body_)),
      axes_(toMatrix(body_.rotation * body_.inertiaRotation)),
      lead_(model.settings.timestep - travelPerAcceleration(model.settings) / model.settings.timestep) {}

void FloatingBody::beginPart(const Collider& collider) {
  const Placed placed = place(model_, body_, collider, center_);
  const Vec3 half = spin_ * (lead_ / 2);
  const Quat turn = normalize(Quat{half.x, half.y, half.z, 1});
  part_ = {placed.shape, toMatrix(turn * placed.rotation), rotate(turn, Vec3(placed.position))};
  const Shape& shape = placed.shape;
  halfSize_ = abs(shape.size) * (shape.type == ShapeType::hull ? shape.hull->bounds.halfSize() : uniform(1.0F));
  halfSize_.y += shape.halfHeight;
  volumeBelow_ = volumeCounted_ = 0;
}

void FloatingBody::immerse(const WaterVolume& water, HullTriangles& hulls) {
  const Vec3& up = water.axes.y;
  const Vec3 through = velocity_ - water.velocityAt(model_, center_);
  const Vec3 position = water.toLocal(center_ + Vec3d(part_.position + up * (dot(through, up) * lead_)));
  const Mat3 rotation = mulTransposed(water.axes, part_.rotation);
  const Aabb own = boundsOf(part_.shape, rotation);
  const Aabb room{water.bounds.lower - position, water.bounds.upper - position};
  if (!overlap(own, room)) return;

  const Vec3 upInPart = transposed(rotation).y;
  Submerged part = submergedPart(part_.shape, upInPart, min(room.upper.y, own.upper.y), hulls);
  if (room.upper.y >= own.upper.y) part.area = 0;
  volumeBelow_ = max(volumeBelow_, part.volume);
  if (room.lower.y > own.lower.y) {
    const Submerged beneath = submergedPart(part_.shape, upInPart, room.lower.y, hulls);
    part.volume -= beneath.volume;
    part.moment -= beneath.moment;
  }
  if (!(part.volume > 0)) return;

  // The water's sides cut the part's AABB and not the part. That is rough, but two waters that abut sum to one.
  const float inverseVolume = 1 / max(part.volume, square(tiny));
  Vec3 centroid = rotation * part.moment * inverseVolume;
  float share = shareWithin(own.lower.x, own.upper.x, room.lower.x, room.upper.x, centroid.x) *
                shareWithin(own.lower.z, own.upper.z, room.lower.z, room.upper.z, centroid.z);
  if (const float outside = water.distanceOutside(position + centroid); outside > 0)
    share *= max(1 - outside / maxComponent(halfSize_), 0.0F);
  // Where waters overlap, the same volume must not count twice.
  share = min(share, (volumeBelow_ - volumeCounted_) * inverseVolume);
  if (!(share > 0)) return;
  volumeCounted_ += share * part.volume;

  const auto& [density, drag, flow] = water.water;
  const float displaced = density * share * part.volume;
  const Vec3 arm = part_.position + water.axes * centroid;
  const float linearDrag = drag * displaced * (linearDragFactor / sqrt(2 * body_.boundingRadius));
  const float formDrag = drag * displaced * (length(mulTransposed(part_.rotation, through) / halfSize_) / 4);
  displaced_ += displaced;
  dragForce_ -= through * (linearDrag + formDrag);
  torque_ -= cross(arm, gravity_ * displaced);
  linearDrag_ += linearDrag;
  formDrag_ += formDrag;
  spinDrag_ += drag * displaced * spinDragShare * length(spin_);
  up_ = up;
  heaveSpeed_ = dot(through, up);
  // A bob of amplitude a passes its middle at a ω, where ω² = g / d for the mean draught d = V / A.
  const float gravity = length(gravity_);
  isBobbing_ |= square(heaveSpeed_) * part.area > square(restingBobShare) * gravity * part.volume;
  isInCurrent_ |= drag > 0 && flow != Vec3{};

  // A part with no waterplane still has a stiffness, since it loses its buoyancy over the way to the surface.
  const float weightDensity = density * share * gravity;
  const float stiffness = weightDensity * max(part.area, part.volume / (room.upper.y - own.lower.y + tiny));
  waveStiffness_ += square(drag) * weightDensity * max(part.area, 0.0F);
  // The force acts at the arm and is spread over the part, so it also turns the body: ω² = K (1 / m + Σ j · I⁻¹ j).
  constexpr float spread = 0.57735F;
  const Vec3 reach = halfSize_ * spread;
  const Vec3 levers[] = {arm, part_.rotation.x * reach.x, part_.rotation.y * reach.y, part_.rotation.z * reach.z};
  const Matrix3<Float4> axes{Vec3x4(axes_.x), Vec3x4(axes_.y), Vec3x4(axes_.z)};
  const Vec3x4 j = mulTransposed(axes, cross(gather([&](int i) { return pack(levers[i]); }).xyz, Vec3x4(up)));
  squaredFrequency_ += stiffness * (1 / body_.mass + sumAcross(dot(j, j / Vec3x4(body_.inertia)))[0]);
}

void FloatingBody::applyTo(AwakeBody& record) const {
  if (up_ == Vec3{}) return;
  const float timestep = model_.settings.timestep;
  const float inverseMass = 1 / body_.mass;
  const float stiffSpring = stiffPart(squaredFrequency_ * square(timestep));
  const float waveRate = 2 * waveDampingRatio * sqrt(waveStiffness_ * inverseMass);
  const float bobRate = waveRate + stiffSpring / timestep;

  // The mass that the spring adds is dragged as the displaced water is, or a sheet of foam would drift and turn for
  // ever.
  const float dragScale = 1 + stiffSpring * body_.mass / max(displaced_, square(tiny));

  const Vec3 damping =
      spin_ * ((linearDrag_ + spinDrag_) * dragScale * inverseMass) + (spin_ - up_ * dot(spin_, up_)) * bobRate;
  const Float4 inertia = pack(body_.inertia);
  record.force += dragForce_ * dragScale - gravity_ * displaced_ - up_ * (heaveSpeed_ * bobRate * body_.mass);
  record.torque += torque_ - axes_ * (mulTransposed(axes_, damping) * xyz(keep(isFinite(inertia), inertia)));
  const float dragRate = (linearDrag_ + formDragSlope * max(formDrag_, spinDrag_)) * dragScale * inverseMass + waveRate;
  record.addedMassRatio = stiffSpring + stiffPart(dragRate * timestep);
  // The test for rest would take a small bob for jitter, and a slow current for none.
  if (isBobbing_ || (isInCurrent_ && record.colors == 0)) record.restTime = 0;
}

}  // namespace engine
