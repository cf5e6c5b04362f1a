// None of this is for the engine. The project's libraries are links to the checkout, and the rest saves time.
export default {
  output: 'export',
  turbopack: { root: '/' },
  experimental: {
    cpus: 1,
    turbopackMinify: false,
    turbopackSourceMaps: false,
    turbopackFileSystemCacheForBuild: false,
  },
};
