// Compares each public entry point with its report in packages/<name>/api. With `--write`, it rewrites the reports.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { CompilerState, Extractor, ExtractorConfig } from '@microsoft/api-extractor';
import { buildFolder, root } from '../lib/paths.mjs';
import { copyDeclarations } from './declarations.mjs';

const entries = await copyDeclarations();

const configOf = ({ specifier, types, folder, copy }) =>
  ExtractorConfig.prepare({
    packageJsonFullPath: join(copy, 'package.json'),
    configObject: {
      projectFolder: copy,
      mainEntryPointFilePath: types,
      newlineKind: 'lf',
      compiler: { overrideTsconfig: { extends: join(root, 'tsconfig.base.json'), files: [types] } },
      apiReport: {
        enabled: true,
        reportFileName: specifier.replace('@engine/', '').replace('/', '-'),
        reportFolder: join(folder, 'api'),
        reportTempFolder: join(buildFolder, 'api'),
        // A type that has no exported name is still a promise, if an export mentions it.
        includeForgottenExports: true,
      },
      messages: {
        compilerMessageReporting: { default: { logLevel: 'error' } },
        extractorMessageReporting: { default: { logLevel: 'none' } },
        tsdocMessageReporting: { default: { logLevel: 'none' } },
      },
    },
  });

for (const { folder } of entries) mkdirSync(join(folder, 'api'), { recursive: true });
const configs = entries.map(configOf);
const compilerState = CompilerState.create(configs[0], { additionalEntryPoints: entries.map(({ types }) => types) });
const localBuild = process.argv.includes('--write');
const messageCallback = (message) => {
  if (message.logLevel === 'info') message.handled = true;
};
const results = configs.map((config) =>
  Extractor.invoke(config, { compilerState, localBuild, messageCallback, printApiReportDiff: !localBuild }),
);
if (results.some(({ succeeded }) => !succeeded)) {
  console.error('If the change to the public API is meant, run `npm run api` and commit the reports.');
  process.exitCode = 1;
}
