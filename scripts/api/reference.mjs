// Writes the manual and the API reference as one site with a search, which the gallery serves. It fails if any export,
// member or option has no TSDoc comment.
import { join } from 'node:path';
import { Application, Comment, Converter, ReflectionKind } from 'typedoc';
import * as missingExports from 'typedoc-plugin-missing-exports';
import { writeIfChanged } from '../lib/files.mjs';
import { packages } from '../lib/packages.mjs';
import { buildFolder, manualFolder, root } from '../lib/paths.mjs';
import { copyDeclarations } from './declarations.mjs';
import { manualOptions, manualPlugin } from './manual.mjs';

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
  ...manualOptions,
  disableSources: true,
  excludeExternals: true,
  excludeReferences: true,
  // Types that exports mention, such as each joint's options, get pages too.
  plugin: [missingExports.load, manualPlugin],
  placeInternalsInOwningModule: true,
  validation: { notDocumented: true, notExported: false },
  packagesRequiringDocumentation: ['engine', ...packages.map(({ manifest }) => manifest.name)],
  requiredToBeDocumented: [
    'Variable',
    'Function',
    'Class',
    'Interface',
    'TypeAlias',
    'Property',
    'Method',
    'GetSignature',
  ],
});
application.converter.on(Converter.EVENT_CREATE_DECLARATION, (context, reflection) => {
  if (!reflection.kindOf(ReflectionKind.Module)) return;
  const file = context.getSymbolFromReflection(reflection)?.declarations[0].fileName;
  reflection.name = entries.find(({ types }) => types === file)?.specifier ?? reflection.name;
});
// TypeDoc loses the comment of a getter that a mapped type has turned into a property, though editors show it.
application.converter.on(Converter.EVENT_CREATE_DECLARATION, (context, reflection) => {
  if (reflection.comment || !reflection.kindOf(ReflectionKind.Property)) return;
  const parts = context.getSymbolFromReflection(reflection)?.getDocumentationComment(context.checker) ?? [];
  if (parts.length > 0) reflection.comment = new Comment(parts.map(({ text }) => ({ kind: 'text', text })));
});
// A class whose constructor was taken out would be shown with an empty one.
application.converter.on(Converter.EVENT_RESOLVE_BEGIN, ({ project }) => {
  for (const each of project.getReflectionsByKind(ReflectionKind.Constructor)) {
    if (!each.signatures?.[0].parameters?.length) project.removeReflection(each);
  }
});
// Some of React's props are spelled out by mapped types, so they have no declaration that could hold a comment.
application.converter.on(Converter.EVENT_RESOLVE_BEGIN, ({ project }) => {
  for (const each of project.getReflectionsByKind(ReflectionKind.Property)) {
    if (each.comment || !each.getFullName().startsWith('@engine/react')) continue;
    const [, vector, axis] = each.name.match(/^(\w+)-([xyz])$/) ?? [];
    const [, initial, rest] = each.name.match(/^on([A-Z])(\w+)$/) ?? [];
    const text = vector
      ? `The ${axis} component of the ${vector}.`
      : initial && `Is called for each ${initial.toLowerCase()}${rest} event.`;
    if (text) each.comment = new Comment([{ kind: 'text', text }]);
  }
});

const project = await application.convert();
if (project) {
  application.validate(project);
  await application.generateDocs(project, manualFolder);
}
if (!project || application.logger.hasErrors() || application.logger.validationWarningCount > 0) process.exitCode = 1;
