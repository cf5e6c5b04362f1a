// Watches loose chains for a strain that calls for the direct solve. choice.h says what a loose chain is.
//
// An iterative joint is a stiff spring, so it opens in proportion to its load, and a blow opens it by about the
// distance that the blow travels in a substep. A chain is left to the iterative solve only while both are far too
// little to see.
#pragma once

#include "model/model.h"

namespace engine {

class LooseChains {
 public:
  /// Starts a step with no chains.
  void clear() { links_.clear(); }
  /// Finds the blows that the contacts will deal, unless that has been done. Returns false if memory runs out.
  [[nodiscard]] bool findBlows(const Model& model);

  /// Returns whether the chain with these bodies needs the direct solve in the coming step.
  bool assess(const Model& model, std::span<const Id> bodies);

  /// Returns the greatest lasting force with which a body's joints can press it against something, in newtons. It is
  /// infinite unless the body is a link of a loose chain.
  float greatestLoadOf(int awakeIndex) const { return links_.empty() ? infinity : links_[awakeIndex].greatestLoad; }

 private:
  struct Link {
    /// The greatest speed at which a contact closes on the body, in m/s. It is negative if the body has no contact.
    float blow = -1;
    /// Whether some contact is level enough to bear its weight.
    bool isSupported = false;
    float greatestLoad = infinity;
  };

  /// Indexed by awakeIndex.
  Array<Link> links_;
};

}  // namespace engine
