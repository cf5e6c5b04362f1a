packages:
  - packages/*
  - bench

# Siblings are peers of one another and none is on npm, so a missing peer must never be fetched.
autoInstallPeers: false
