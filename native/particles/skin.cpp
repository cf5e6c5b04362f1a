#include "particles/skin.h"

#include <algorithm>

#include "particles/cloth.h"

namespace engine::particles {
namespace {

/// No limb changes its velocity by this many m/s in a step, on a character whose cloth reaches a metre from its centre.
constexpr float jumpSpeed = 12;
/// Jumps that go on are motion after all. Each gives the cloth this share of the jump speed, until it keeps up.
constexpr float catchUpShare = 0.1F;

/// Returns the rotation whose first two axes follow those of a matrix.
Mat3 frameOf(Float4 x, Float4 y) {
  const Vec3 first = normalize(xyz(x)), third = normalize(cross(first, xyz(y)));
  return {first, cross(third, first), third};
}

}  // namespace

bool addSkin(Store& store, Id systemIndex, const SkinnedVertex* vertices, std::span<const Id> indices, int boneCount) {
  const int count = store.system(systemIndex)->count;
  const Store::ColumnSize sizes[] = {{Column::skin, count * int(sizeof(SkinnedVertex))},
                                     {Column::poses, maxPoses * boneCount * int(sizeof(Bone))},
                                     {Column::unskinned, count * int(sizeof(UnskinnedParticle))}};
  if (!store.resize(systemIndex, sizes)) return false;

  const std::span<SkinnedVertex> skin = store.all<SkinnedVertex>(systemIndex, Column::skin);
  for (SkinnedVertex& particle : skin) particle.maxDistance = infinity;
  float least = infinity, reach = 1;
  for (const Id vertex : indices) {
    const Id index = store.at<Id>(systemIndex, Column::vertices)[vertex];
    if (vertices[vertex].maxDistance <= skin[size_t(index)].maxDistance) skin[size_t(index)] = vertices[vertex];
    least = min(least, vertices[vertex].maxDistance);
    reach = max(reach, length(xyz(store.at<Float4>(systemIndex, Column::positions)[index])));
  }
  // The mesh is drawn before the first step, in its bind pose.
  Array<Float4> points, normals;
  if (!points.reserve(count) || !normals.resize(count)) return false;
  for (const SkinnedVertex& particle : skin) points.push(pack(particle.bindPosition));
  sumNormals(store.all<Id>(systemIndex, Column::triangles), points.data(), normals.span());
  for (Id i = 0; i < count; ++i)
    store.at<UnskinnedParticle>(systemIndex, Column::unskinned)[i].normal = pack(normalize(xyz(normals[i])));
  store.system(systemIndex)->skin = {boneCount, 0, least, jumpSpeed * reach, 0};
  return true;
}

void queuePose(Store& store, Id systemIndex, const Bone* pose) {
  SkinSettings& skin = store.system(systemIndex)->skin;
  Bone* const poses = store.at<Bone>(systemIndex, Column::poses);
  const auto isSame = [](const Bone& a, const Bone& b) {
    return a.x == b.x && a.y == b.y && a.z == b.z && a.translation == b.translation;
  };
  // A pose that repeats the last is left out, which lets the cloth sleep and a queue run empty.
  if (skin.poseCount > 0 &&
      std::equal(pose, pose + skin.boneCount, poses + (skin.poseCount - 1) * skin.boneCount, isSame))
    return;
  // The first pose also stands for the start and the end of the last step.
  const int first = min(skin.poseCount, maxPoses - 1);
  skin.poseCount = max(first + 1, 2);
  for (int i = first; i < skin.poseCount; ++i) std::copy_n(pose, skin.boneCount, poses + i * skin.boneCount);
}

std::span<Bone> Skin::pose(int index) const {
  const auto count = size_t(context_.system->skin.boneCount);
  return context_.column<Bone>(Column::poses).subspan(size_t(index) * count, count);
}

Skin::Transform Skin::blend(int poseIndex, Id particle, const Vec3d& origin) const {
  const SkinnedVertex& vertex = context_.column<SkinnedVertex>(Column::skin)[size_t(particle)];
  const Bone* bones = pose(poseIndex).data();
  Transform sum{};
  for (int i = 0; i < 4; ++i) {
    if (vertex.weights[i] == 0) continue;
    const Bone& bone = bones[int(vertex.bones[i])];
    const auto weighted = [&](const Vec3d& column) { return pack(Vec3(column)) * vertex.weights[i]; };
    sum = {sum.x + weighted(bone.x), sum.y + weighted(bone.y), sum.z + weighted(bone.z),
           sum.translation + weighted(bone.translation - origin)};
  }
  sum.translation += sum.x * vertex.bindPosition.x + sum.y * vertex.bindPosition.y + sum.z * vertex.bindPosition.z;
  return sum;
}

void Skin::advance() {
  System& system = *context_.system;
  if (!isPosed()) return;
  const bool isFirst = system.revision == 0, isNew = isFirst || system.skin.poseCount > 2;
  const std::span<Bone> poses = context_.column<Bone>(Column::poses);
  std::copy(poses.begin() + system.skin.boneCount, poses.begin() + system.skin.poseCount * system.skin.boneCount,
            poses.begin());
  system.skin.poseCount = max(system.skin.poseCount - 1, 2);
  if (!isNew) {
    system.skin.jumpCount = 0;
    return;
  }

  system.wake();
  followJump(isFirst);
  const SkinnedVertex* skin = context_.column<SkinnedVertex>(Column::skin).data();
  for (Pin& pin : context_.column<Pin>(Column::pins)) {
    if (pin.body == noId && skin[pin.particle].maxDistance == 0)
      pin.point = system.origin + Vec3d(xyz(blend(1, pin.particle, system.origin).translation));
  }
}

// When a character is teleported, or turned on the spot, its cloth is carried along with the shape and the motion that
// it has relative to the skin. The step then starts from a pose that leads to the new one at the cloth's own velocity.
// Before its first step, a loaded cloth may be far from any pose that it has, so it is put at its skinned place.
void Skin::followJump(bool isFirst) {
  System& system = *context_.system;
  const SkinnedVertex* skin = context_.column<SkinnedVertex>(Column::skin).data();
  const auto isAnchor = [&](Id i) { return skin[i].maxDistance <= system.skin.anchorDistance; };
  float surprise = 0, anchorCount = 0;
  Float4 lag = 0;
  for (Id i = 0; i < context_.count; ++i) {
    if (!isAnchor(i)) continue;
    const Float4 start = isFirst ? context_.positions[i] : blend(0, i, system.origin).translation;
    const Float4 change = (blend(1, i, system.origin).translation - start) / context_.timestep - context_.velocities[i];
    surprise += length(xyz(change));
    lag += change;
    ++anchorCount;
  }
  if (surprise <= system.skin.jumpSpeed * anchorCount) {
    system.skin.jumpCount = 0;
    return;
  }

  const Vec3 boost = system.skin.jumpCount > 1 ? normalize(xyz(lag)) * (catchUpShare * system.skin.jumpSpeed) : Vec3{};
  system.skin.jumpCount = min(system.skin.jumpCount + 1, 2);
  const Vec3d origin = pose(1)[0].translation;
  Vec3 move{};
  for (Id i = 0; i < context_.count; ++i) {
    const Transform from = blend(0, i, system.origin), to = blend(1, i, origin);
    const Mat3 turn = frameOf(to.x, to.y) * transposed(frameOf(from.x, from.y));
    const Vec3 velocity = turn * xyz(context_.velocities[i]) + boost;
    context_.positions[i] =
        to.translation + pack(isFirst ? Vec3{} : turn * xyz(context_.positions[i] - from.translation));
    context_.velocities[i] = pack(velocity);
    if (isAnchor(i)) move += velocity * (context_.timestep / anchorCount);
  }
  system.origin = origin - Vec3d(move);
  std::ranges::copy(pose(1), pose(0).begin());
  for (Bone& bone : pose(0)) bone.translation -= Vec3d(move);
}

bool Skin::prepare() {
  if (!isPosed()) return true;
  if (!paths_.resize(context_.count) || !normals_.resize(context_.count)) return false;
  const SkinnedVertex* skin = context_.column<SkinnedVertex>(Column::skin).data();
  for (Id i = 0; i < context_.count; ++i) {
    const float distance = context_.attributes[i].pin != noId ? infinity : skin[i].maxDistance;
    paths_[i] = {Float4(0, 0, 0, distance), 0};
    if (distance == infinity) continue;
    const Float4 start = blend(0, i, context_.system->origin).translation;
    paths_[i] = {paths_[i].start + start, blend(1, i, context_.system->origin).translation - start};
  }
  return true;
}

// Skinning is linear in the bones' matrices, so to interpolate the places is to interpolate the matrices.
ENGINE_PARTICLE_KERNEL void Skin::relax() const {
  if (!isPosed()) return;
  const float share = float(context_.substepsDone + 1) * context_.substep / context_.timestep;
  Float4* position = context_.positions;
  const Mask4 isXyz = Float4(1, 1, 1, 0) > 0;
  for (const Path& path : paths_) {
    const Float4 offset = keep(isXyz, *position - path.start - path.move * share);
    const float squared = dotRows(offset, offset), limit = path.start[3];
    if (squared > square(limit)) *position -= offset * (1 - limit / sqrt(squared));
    ++position;
  }
}

// A renderer skins the mesh with the bones as they are when it draws, which may be a step ahead of the cloth. Given the
// cloth in bind space, it therefore keeps the cloth on the character at any speed and frame rate. three.js multiplies a
// normal by the same matrix as a position, so both are multiplied by its inverse here.
void Skin::endStep() {
  if (!isPosed()) return;
  sumNormals(context_.column<Id>(Column::triangles), context_.positions, normals_.span());
  UnskinnedParticle* particles = context_.column<UnskinnedParticle>(Column::unskinned).data();
  for (Id i = 0; i < context_.count; ++i) {
    const auto [x, y, z, place] = blend(1, i, context_.system->origin);
    const Mat3 adjugate = transposed(Mat3{xyz(crossRows(y, z)), xyz(crossRows(z, x)), xyz(crossRows(x, y))});
    const float determinant = dotRows(x, crossRows(y, z));
    const Float4 offset = pack(adjugate * xyz(context_.positions[i] - place)) / determinant;
    particles[i] = {particles[i].offset, keep(isFinite(offset), offset),
                    pack(normalize(adjugate * normalize(xyz(normals_[i]))))};
  }
}

}  // namespace engine::particles
