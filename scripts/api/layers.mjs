// Holds each package's folders to their layers, as scripts/layers.mjs does for the C++. Imports of types are left out,
// since they vanish at run time. It is here because dependency-cruiser needs the compiler API, as the API reports do.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { cruise } from 'dependency-cruiser';

/**
 * The folders of each package's `src`, lowest first. A file may import from its own folder and from earlier ones. `.`
 * stands for the files at the top.
 */
const layersByPackage = {
  core: [
    'generated',
    'validation',
    'runtime',
    'snapshots',
    'shapes',
    'bodies',
    'meshes',
    'joints',
    'events',
    'queries',
    'stepping',
    'character',
    'vehicle',
    'settings',
    'saving',
    'world',
    '.',
  ],
  three: ['scene', 'fitting', 'sync', 'objects', 'instancing', 'vehicle', 'ragdoll', 'saving', 'world', 'debug', '.'],
  bvh: ['generated', 'mesh', 'heightfield', 'decomposition', 'baking', 'scenery', '.'],
  gltf: ['read', 'build', 'node', '.'],
  net: ['shared', 'wire', 'server', 'client', '.'],
  particles: ['generated', '.'],
  worker: ['generated', '.', 'inside'],
  react: ['props', 'stage', 'bindings', '.'],
};

const atRunTime = { dependencyTypesNot: ['type-only'] };

const patternOf = (name, folder) => `^packages/${name}/src/${folder === '.' ? '[^/]+$' : `${folder}/`}`;

const rulesFor = (name, layers) =>
  layers.slice(0, -1).map((folder, rank) => ({
    name: `${folder} may import only from ${layers.slice(0, rank + 1).join(', ')}`,
    from: { path: patternOf(name, folder) },
    to: { ...atRunTime, path: layers.slice(rank + 1).map((later) => patternOf(name, later)) },
  }));

/** Returns a message for each import, or folder, that breaks the layers of the packages in `repository`. */
export async function importFaults(repository, layers = layersByPackage) {
  const names = readdirSync(join(repository, 'packages'));
  const forbidden = [
    { name: 'imports may not form a circle', from: {}, to: { circular: true, viaOnly: atRunTime } },
    ...names.flatMap((name) => rulesFor(name, layers[name] ?? [])),
  ];
  const { output } = await cruise(
    names.map((name) => `packages/${name}/src`),
    {
      baseDir: repository,
      tsPreCompilationDeps: true,
      validate: true,
      ruleSet: { forbidden },
      includeOnly: '^packages/[^/]+/src/',
    },
  );
  const isInLayer = (file) => names.some((name) => layers[name]?.some((folder) => file.match(patternOf(name, folder))));
  return [
    ...output.summary.violations.map(({ from, to, rule }) => `${from} imports ${to}, but ${rule.name}.`),
    ...output.modules.flatMap(({ source }) => (isInLayer(source) ? [] : `${source} is in no layer.`)),
  ];
}
