packages:
  - packages/*
  - bench
  - scripts/api

# Siblings are peers of one another and none is on npm, so a missing peer must never be fetched.
autoInstallPeers: false

# Its binary comes as an optional dependency, and needs no script.
allowBuilds:
  esbuild: false

# It looks for TypeScript without asking for it, and would find version 7, which has no compiler API.
packageExtensions:
  dependency-cruiser:
    peerDependencies:
      typescript: "*"

# Next.js would bring this for its images, which the install tests have none of.
overrides:
  next>sharp: "-"
