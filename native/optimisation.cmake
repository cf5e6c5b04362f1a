# The optimisation level of each file of the engine's wasm. A pattern is a regular expression that matches the start
# of a path under native/, and one that matches no file is an error.

# These are near the top of a profile of the bench, and are compiled for speed. The solver's kernels inline what they
# need by hand, and gain nothing more. The rest of the narrow phase would gain a few percent, but the budget has no room.
set(hotSources
  abi/short_moves
  collide/core collide/distance collide/feature collide/simplex
  contacts/manifold_update contacts/pair_update
  mesh/mesh_ray
  model/placement
  particles/cloth particles/fluid particles/grid particles/motion
  render/matrices
  saving/packing
  solver/direct/block_matrix
  tree/cast
  water/submerged)

# These run once for a call from JavaScript or for a step, or seldom, and are compiled for size alone.
set(coldSources
  abi/baking abi/bodies abi/characters abi/colliders abi/events abi/joints abi/particles abi/prediction abi/render
  abi/replica abi/riders abi/snapshots abi/threads abi/vehicles abi/world
  base/memory base/state
  ccd/path_cast ccd/sensor_sweep
  character/characters character/mover character/solver_proxy character/squeeze
  collide/penetration
  contacts/contact_events contacts/crowds contacts/embedding contacts/ghost_collisions contacts/impact_events
  contacts/look_ahead contacts/one_way contacts/pair_depenetration contacts/pair_material contacts/proximity
  contacts/shared_plane
  geometry/hull geometry/mass geometry/quickhull
  graph/islands
  mesh/edges mesh/mesh_cache
  model/geometry_store model/joint_set model/separation model/surface model/water_volume
  particles/material
  query/closest_point query/explosion query/immersion
  render/bindings render/debug_draw render/instance_pose render/mesh_mass render/riders
  solver/direct/assemblies solver/direct/assembly_ends solver/direct/choice solver/direct/direct_step
  solver/direct/elimination solver/direct/footings solver/direct/loose_chains solver/direct/passes
  solver/partition/substeps solver/solver solver/tops
  tools/cloth/
  vehicle/
  world/)

function(optimise level)
  foreach(pattern IN LISTS ARGN)
    set(sources ${engineSources})
    list(FILTER sources INCLUDE REGEX "/native/${pattern}")
    if(NOT sources)
      message(FATAL_ERROR "The pattern \"${pattern}\" in native/optimisation.cmake matches no source file.")
    endif()
    set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS ${level})
  endforeach()
endfunction()

optimise(-Os .)
optimise(-Oz ${coldSources})
optimise(-O2 ${hotSources})

# Whatever is worth doing four at a time is written with SIMD types. The compiler's own vectorising costs more in
# shuffles than it saves, and so does unrolling a loop whose length it does not know. Its vector combiner reads floats
# that have just been stored as one wide load, which stalls.
set(restraints "SHELL:-mllvm -unroll-runtime=false" "SHELL:-mllvm -disable-vector-combine"
  "SHELL:-mllvm -unroll-allow-peeling=false")
foreach(module engine decomposition)
  target_compile_options(${module} PRIVATE -fno-vectorize -fno-slp-vectorize ${restraints})
  target_link_options(${module} PRIVATE
    "SHELL:-mllvm -vectorize-loops=false" "SHELL:-mllvm -vectorize-slp=false" ${restraints})
endforeach()
