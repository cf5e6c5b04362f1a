// Matrices cross a batch at a time, through a block small enough to stay in the cache between being composed here and
// copied into three.js's own arrays. A view on wasm memory cannot be handed to three.js, since growth detaches it.
#include "abi/abi.h"
#include "sync/compose.h"
#include "sync/seating.h"

namespace engine::abi {

struct SyncRecord {
  double alpha;
  /// As in Frame, with the origin in the user's units.
  Vec3d origin;
  Vec3d linear[3];
  /// Of the last batch composed.
  Vec3d lower;
  Vec3d upper;
  double scale;
};

namespace {

/// 16 kB of matrices: half of a first-level cache.
constexpr int batchSize = 256;

struct Batch {
  Id bodies[batchSize];
  int rows[batchSize];
  Matrix4 matrices[batchSize];
};

SyncRecord record;
Batch batch;
Seating seating;
/// How many of the seating's due rows have been taken.
size_t taken = 0;

}  // namespace

ENGINE_EXPORT int syncBatchSize() { return batchSize; }
ENGINE_EXPORT SyncRecord* syncRecordAddress() { return &record; }
ENGINE_EXPORT Id* syncBodiesAddress() { return batch.bodies; }
ENGINE_EXPORT int* syncRowsAddress() { return batch.rows; }
ENGINE_EXPORT Matrix4* syncMatricesAddress() { return batch.matrices; }

/// Makes room to seat every body there is, and `more`.
ENGINE_EXPORT bool seatsReserve(int more) { return seating.reserve(world().model().bodies.idLimitAfter(more)); }
ENGINE_EXPORT Id seatTable(Id body) { return seating.seatOf(body).table; }
ENGINE_EXPORT int seatRow(Id body) { return seating.seatOf(body).row; }
ENGINE_EXPORT void seatSet(Id body, Id table, int row, bool muted) { seating.setSeat(body, {table, muted, row}); }

ENGINE_EXPORT void syncRequest(Id body) { world().model().requestRedraw(body); }

/// Finds the rows that are due. False without memory.
ENGINE_EXPORT bool syncPlan() {
  taken = 0;
  return seating.plan(world().model());
}

/// The table of the next row that is due, or noId after the last.
ENGINE_EXPORT Id syncNextTable() { return taken < seating.due().size() ? seating.due()[taken].table : noId; }

/// Fills the batch's bodies and rows with the next that are due, all of that table. Returns how many.
ENGINE_EXPORT int syncTake() {
  const auto due = seating.due().subspan(taken);
  const int most = min(int(due.size()), batchSize);
  int count = 0;
  for (; count < most && due[count].table == due[0].table; ++count) {
    batch.bodies[count] = due[count].body;
    batch.rows[count] = due[count].row;
  }
  taken += count;
  return count;
}

/// Keeps those of the batch's first `count` bodies that are drawn, and fills in their rows. Returns how many.
ENGINE_EXPORT int syncTakeListed(int count) {
  int kept = 0;
  for (const Id body : std::span(batch.bodies, count)) {
    if (body == noId || !seating.seatOf(body).isDrawn()) continue;
    batch.rows[kept] = seating.seatOf(body).row;
    batch.bodies[kept++] = body;
  }
  return kept;
}

/// Fills in the matrices of the batch's first `count` bodies, as the record says.
ENGINE_EXPORT void syncCompose(int count) {
  const Mat3 linear{Vec3(record.linear[0]), Vec3(record.linear[1]), Vec3(record.linear[2])};
  const Frame frame{toMetres(record.origin), linear, float(unitsPerMetre())};
  const Extent extent =
      compose(world().model(), {batch.bodies, size_t(count)}, frame, float(record.alpha), batch.matrices);
  record.lower = Vec3d(extent.translations.lower);
  record.upper = Vec3d(extent.translations.upper);
  record.scale = extent.scale;
}

/// Leaves the drawn position in the exchange's point, the rotation in its quaternion and the scale in its vector.
ENGINE_EXPORT void syncPose(Id body) {
  const DrawnPose pose = drawnPose(world().model(), body, float(record.alpha));
  exchange.point = toUnits(pose.position);
  exchange.quaternion = Quatd(pose.rotation);
  exchange.vector = Vec3d(world().model().bodies[body].scale);
}

}  // namespace engine::abi
