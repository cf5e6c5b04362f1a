// The joints of a world and their rows. Each joint is an edge in the linked lists of its two bodies.
#pragma once

#include "base/pool.h"
#include "model/joint.h"

namespace engine {

class JointSet {
 public:
  Joint& operator[](Id jointIndex) { return joints_[jointIndex]; }
  const Joint& operator[](Id jointIndex) const { return joints_[jointIndex]; }
  JointRow& row(Id rowIndex) { return rows_[rowIndex]; }
  const JointRow& row(Id rowIndex) const { return rows_[rowIndex]; }
  int count() const { return joints_.count(); }
  Id idLimit() const { return joints_.idLimit(); }

  /// Makes room for one more joint between bodies whose indices are at most `body`.
  [[nodiscard]] bool reserveJoint(Id body) { return joints_.reserveMore(1) && nodes_.extend(body + 1, {}); }
  [[nodiscard]] bool reserveRows(int count) { return rows_.reserveMore(count); }

  /// Adds a joint with no rows, and returns its index. reserveJoint() must have made room.
  Id add(const Joint& joint);
  void remove(Id jointIndex);

  bool hasRows(const Joint& joint, std::span<const JointRow> rows) const;
  /// Replaces a joint's rows and updates its `batchKey`. The stored forces are kept if the key stays the same.
  /// reserveRows() must have made room.
  void setRows(Joint& joint, std::span<const JointRow> rows);

  Id firstEdgeOf(Id body) const { return body < nodes_.size() ? nodes_[body].firstEdge : noId; }
  bool isJointed(Id body) const { return firstEdgeOf(body) != noId; }
  /// Returns the number of wheels on a body, which must have a joint.
  int wheelCountOf(Id body) const { return nodes_[body].wheelCount; }

  /// Calls `visit(Id joint, Id otherBody)` for each joint of a body. The other body is noId for the world. `visit` may
  /// remove the joint that it is given.
  template <class Visit>
  void forEachOf(Id body, Visit&& visit) const {
    for (Id edge = firstEdgeOf(body); edge != noId;) {
      const Joint& joint = joints_[edge >> 1];
      const Id next = joint.ends[edge & 1].next;
      visit(edge >> 1, joint.ends[~edge & 1].body);
      edge = next;
    }
  }

  void registerState(StateRegistry& state);

 private:
  friend struct StateAccess;

  struct Node {
    Id firstEdge = noId;
    /// The number of wheel joints whose base is this body.
    int wheelCount = 0;
  };

  void countWheel(const Joint& joint, int change);
  JointEnd& endAt(Id edge) { return joints_[edge >> 1].ends[edge & 1]; }

  Pool<Joint> joints_;
  Pool<JointRow> rows_;
  /// Indexed by bodyIndex. The array ends at the last body to have had a joint, so a world without joints pays nothing.
  Array<Node> nodes_;
  int32_t lastGeneration_ = 0;
};

}  // namespace engine
