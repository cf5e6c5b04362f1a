# Most of the engine runs once for a call from JavaScript, or seldom in a step, and is compiled for size. These are the
# files that a profile finds, and they are compiled for speed.
set(fastSources
  abi/queries
  broadphase/
  ccd/
  collide/
  contacts/
  graph/
  "mesh/(collide_mesh|contact_merger|edges|face_clip|mesh_cache|placed_mesh|triangle_mesh)"
  "model/(awake_bodies|placement)"
  "query/(rays|search)"
  solver/
  "sync/(compose|seating)"
  tree/
  world/world_replica)

list(JOIN fastSources "|" fastPattern)
set(smallSources ${engineSources})
list(FILTER smallSources EXCLUDE REGEX "/native/(${fastPattern})")
set_source_files_properties(${smallSources} PROPERTIES COMPILE_OPTIONS -Os)

# What is worth doing four at a time is written so. The compiler's own attempts cost more in shuffles than they save.
target_compile_options(engine PRIVATE -fno-vectorize -fno-slp-vectorize)
target_link_options(engine PRIVATE "SHELL:-mllvm -vectorize-loops=false" "SHELL:-mllvm -vectorize-slp=false")
