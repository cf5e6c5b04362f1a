// Finds the bodies whose islands need more substeps than the world's least number.
//
// A contact point of the soft step is a spring of stiffness k = m (2π c / h)², where m is its effective mass, h the
// substep and c its cycles per substep. That suits bodies of about a metre under a few times their own weight. Three
// kinds of island need stiffer springs, and so shorter substeps:
//
// - A tall stack buckles under its own weight, as Greenhill's column does, once Σ W H / J exceeds about one. The sum is
//   over the supports along a path down the stack. W is the weight on a support, H the height of that weight's centre
//   above it, and J the support's least stiffness against tilting.
// - A stack of small bodies loses too large a share of its height, which is Σ W / k along such a path.
// - A heavy body sinks into a light one by F / k, since the light body sets the effective mass.
//   So does an assembly that stands on a light part, or that is pulled taut over an edge.
//
// A sheet or a hair would also sink by more than its thickness under its own weight, from its first manifold on. A
// fast top needs short substeps to follow its nutation (see tops.h).
//
// Such an island is called demanding. It also has the points of each manifold solved together (contact/block.h), and
// all its contacts solved together after an impact (contact/heavy_impact.h). An island that needs only those, as a
// shorter stack does, is given exactly the world's number of substeps.
//
// Substeps change nothing but the accuracy, so momentum, weight and friction stay exactly as they are.
#pragma once

#include "model/model.h"

namespace engine {

class Assemblies;

/// Returns how many timesteps make a sixtieth of a second, and at least one. The work that an impact needs does not
/// fall with the timestep, so what is tuned for that rate is multiplied by this.
inline float timestepsPerFrame(const Settings& settings) { return max(1 / (60 * settings.timestep), 1.0F); }

class SubstepPlanner {
 public:
  /// Updates each AwakeBody::substeps, and marks the groups as stale if one changes. Returns false if memory runs out.
  [[nodiscard]] bool update(const Model& model, IslandSet& islands, const Assemblies& assemblies);

 private:
  /// A nearly level manifold under a body that is at rest or about to land.
  struct Candidate {
    Id manifold, upper, lower;
    Vec3 up;
  };

  /// A candidate on which the body does stand.
  struct Support {
    /// The awake index of the body beneath, or 0 if that is not dynamic.
    int lower;
    /// The next support of the same upper body.
    int next;
    float stiffness;
  };

  /// A body of a stack. Stiffnesses are in units of (2π / h)², and positions are from the body's centre of mass.
  struct Layer {
    int firstSupport = noId;
    /// A candidate with a wider gap than this bears no load, as the floor does not for a crate that stands on a tile.
    float reach = infinity;
    /// The zeroth, first and second moments of the stiffness of its support points, along two level axes u and v.
    float stiffness = 0, u = 0, v = 0, uu = 0, uv = 0, vv = 0;
    /// The sums Σ f and Σ f² / k over those points, where f is the force that a point bore in the last step.
    float force = 0, work = 0;
    /// The first moment of the stiffness along the vertical.
    float rise = 0;
    /// The least inner radius of the dynamic bodies beneath it. A base as wide as such a body is not a narrow one.
    float leastRadius = infinity;
    /// The mass that it carries, its own included, and that mass's first moment along the vertical.
    float load = 0, loadMoment = 0;
    float heaviestMass = 0;
    /// The greatest sums over the paths down to this body, for a gravity of one.
    float buckling = 0, sag = 0, allowedSag = 0, sagUnderHeavy = 0;
    /// The substeps that it needs.
    float demand = 0;
  };

  struct Height {
    float height;
    int awakeIndex;
  };

  [[nodiscard]] bool assessStacks(const Model& model, IslandSet& islands);
  void addCandidate(const Model& model, Id manifoldIndex);
  void addSupport(const Model& model, const Candidate& candidate);
  void passLoadDown(const Model& model, int awakeIndex);

  /// Indexed by awakeIndex.
  Array<Layer> layers_;
  Array<Candidate> candidates_;
  Array<Support> supports_;
  Array<Height> order_;
};

}  // namespace engine
