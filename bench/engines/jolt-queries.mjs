// Jolt's rays, shape casts and overlaps, with every argument made once.

export function queriesOf(Jolt, system, shapeOf) {
  const query = system.GetNarrowPhaseQueryNoLock();
  const [trees, layers] = [new Jolt.BroadPhaseLayerFilter(), new Jolt.ObjectLayerFilter()];
  const [bodies, shapes] = [new Jolt.BodyFilter(), new Jolt.ShapeFilter()];
  const ray = new Jolt.RRayCast();
  const { mOrigin, mDirection } = ray;
  const [unscaled, noOffset, pose] = [new Jolt.Vec3(1, 1, 1), new Jolt.RVec3(0, 0, 0), new Jolt.RMat44()];
  for (const [axis, name] of ['X', 'Y', 'Z'].entries()) {
    pose[`SetAxis${name}`](new Jolt.Vec3(...[0, 1, 2].map((i) => Number(i === axis))));
  }
  const [raySettings, rayHit] = [new Jolt.RayCastSettings(), new Jolt.CastRayClosestHitCollisionCollector()];
  const [castSettings, castHit] = [new Jolt.ShapeCastSettings(), new Jolt.CastShapeClosestHitCollisionCollector()];
  const [overlapSettings, overlaps] = [
    new Jolt.CollideShapeSettings(),
    new Jolt.CollideShapeAllHitCollisionCollector(),
  ];

  function aim(lines, i, reach) {
    mOrigin.Set(lines[6 * i], lines[6 * i + 1], lines[6 * i + 2]);
    mDirection.Set(reach * lines[6 * i + 3], reach * lines[6 * i + 4], reach * lines[6 * i + 5]);
  }

  return {
    castEachRay({ lines, reach }, distances) {
      const { mHit } = rayHit;
      for (let i = 0; i < distances.length; i++) {
        aim(lines, i, reach);
        rayHit.Reset();
        query.CastRay(ray, raySettings, rayHit, trees, layers, bodies, shapes);
        distances[i] = rayHit.HadHit() ? reach * mHit.mFraction : Infinity;
      }
    },
    castEachShape({ lines, reach, shape }, distances) {
      const [{ mHit }, geometry] = [castHit, shapeOf(shape)];
      for (let i = 0; i < distances.length; i++) {
        aim(lines, i, reach);
        pose.SetTranslation(mOrigin);
        // A cast works out its bounds when it is made, so it cannot be used again.
        const cast = new Jolt.RShapeCast(geometry, unscaled, pose, mDirection);
        castHit.Reset();
        query.CastShape(cast, castSettings, noOffset, castHit, trees, layers, bodies, shapes);
        distances[i] = castHit.HadHit() ? reach * mHit.mFraction : Infinity;
        Jolt.destroy(cast);
      }
    },
    overlapEach({ lines, shape }, counts) {
      const [{ mHits }, geometry] = [overlaps, shapeOf(shape)];
      for (let i = 0; i < counts.length; i++) {
        mOrigin.Set(lines[6 * i], lines[6 * i + 1], lines[6 * i + 2]);
        pose.SetTranslation(mOrigin);
        overlaps.Reset();
        query.CollideShape(
          geometry,
          unscaled,
          pose,
          overlapSettings,
          noOffset,
          overlaps,
          trees,
          layers,
          bodies,
          shapes,
        );
        counts[i] = mHits.size();
      }
    },
  };
}
