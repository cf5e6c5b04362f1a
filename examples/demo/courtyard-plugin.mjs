import { writeCourtyard } from './courtyard.ts';

const fileName = 'courtyard.glb';

/** A Vite plugin that generates the demo's level, both for the dev server and into a built site. */
export const courtyardPlugin = () => ({
  name: 'courtyard',
  configureServer(server) {
    server.middlewares.use(`/${fileName}`, (_request, response, next) => {
      writeCourtyard().then((bytes) => response.setHeader('Content-Type', 'model/gltf-binary').end(bytes), next);
    });
  },
  async generateBundle() {
    this.emitFile({ type: 'asset', fileName, source: await writeCourtyard() });
  },
});
