// Writes the API reference, from the TSDoc of every public entry point, to build/reference.
import { join } from 'node:path';
import { Application, Converter, ReflectionKind } from 'typedoc';
import * as missingExports from 'typedoc-plugin-missing-exports';
import { writeIfChanged } from '../lib/files.mjs';
import { buildFolder, root } from '../lib/paths.mjs';
import { copyDeclarations } from './declarations.mjs';

const entries = await copyDeclarations();
const tsconfig = join(buildFolder, 'api/tsconfig.json');
const files = entries.map(({ types }) => types);
const paths = Object.fromEntries([
  ['@engine/core/internal', ['./core/dist/internal.d.ts']],
  ['@engine/three/internal', ['./three/dist/internal.d.ts']],
  ...entries.map(({ specifier, types }) => [specifier, [types]]),
]);
writeIfChanged(
  tsconfig,
  JSON.stringify({ extends: join(root, 'tsconfig.base.json'), compilerOptions: { paths }, files }),
);

const application = await Application.bootstrapWithPlugins({
  name: 'Physics for three.js',
  entryPoints: files,
  tsconfig,
  readme: 'none',
  disableSources: true,
  excludeExternals: true,
  excludeReferences: true,
  // Types that exports mention, such as each joint's options, get pages too.
  plugin: [missingExports.load],
  placeInternalsInOwningModule: true,
});
application.converter.on(Converter.EVENT_CREATE_DECLARATION, (context, reflection) => {
  if (!reflection.kindOf(ReflectionKind.Module)) return;
  const file = context.getSymbolFromReflection(reflection)?.declarations[0].fileName;
  reflection.name = entries.find(({ types }) => types === file)?.specifier ?? reflection.name;
});
// A class whose constructor was taken out would be shown with an empty one.
application.converter.on(Converter.EVENT_RESOLVE_BEGIN, ({ project }) => {
  for (const each of project.getReflectionsByKind(ReflectionKind.Constructor)) {
    if (!each.signatures?.[0].parameters?.length) project.removeReflection(each);
  }
});

const project = await application.convert();
if (project) await application.generateDocs(project, join(buildFolder, 'reference'));
if (!project || application.logger.hasErrors()) process.exitCode = 1;
