# Three levels of optimisation keep the engine both fast and small. Each list holds patterns of paths.

# What a profile of the bench finds near its top.
set(fastestSources
  abi/short_moves
  "collide/(box_pair|collide|convex_pair|core|distance|feature|simplex)"
  "contacts/(manifold_update|narrowphase)"
  mesh/mesh_ray
  model/placement
  "particles/(cloth|fluid|grid|motion)"
  query/rays
  "solver/(contact_kernels|soft_step)"
  sync/compose
  "tree/(builder|cast)")

# What runs for many bodies, pairs or rays in a step.
set(fastSources
  "abi/(bodies|queries|sync)"
  base/jobs
  broadphase/
  ccd/sweep
  collide/
  contacts/
  "geometry/(shape|wrap)"
  graph/
  "mesh/(collide_mesh|contact_merger|edges|face_clip|height_grid|mesh_cache|placed_mesh|triangle_mesh)"
  "model/(awake_bodies|body_shape|separation)"
  "particles/(collisions|drawing|planes|proxy|springs)"
  "query/(search|shapes)"
  solver/
  "sync/(decompose|seating)"
  tree/
  "world/world_(bodies|replica)")

function(optimise level patterns)
  list(JOIN patterns "|" pattern)
  set(sources ${engineSources})
  list(FILTER sources INCLUDE REGEX "/native/(${pattern})")
  set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS ${level})
endfunction()

# The rest runs once for a call from JavaScript.
optimise(-Oz .)
optimise(-Os "${fastSources}")
optimise(-O3 "${fastestSources}")

# What is worth doing four at a time is written so. The compiler's own attempts cost more in shuffles than they save,
# and so does unrolling a loop whose length it does not know. Its vector combiner reads floats that have just been
# stored as one wide load, which stalls.
set(restraints "SHELL:-mllvm -unroll-runtime=false" "SHELL:-mllvm -disable-vector-combine")
target_compile_options(engine PRIVATE -fno-vectorize -fno-slp-vectorize ${restraints})
target_link_options(engine PRIVATE
  "SHELL:-mllvm -vectorize-loops=false" "SHELL:-mllvm -vectorize-slp=false" ${restraints})
