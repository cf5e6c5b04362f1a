// Type-checks the `js`, `ts` and `tsx` blocks of the manual. A page becomes one module with the page's own line numbers, in
// which each block is a scope inside the one before: it sees the names of earlier blocks, and may declare them again.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { withLock, writeIfChanged } from './lib/files.mjs';
import { packages } from './lib/packages.mjs';
import { buildFolder, root } from './lib/paths.mjs';
import { announce, Failure, packageCommand } from './lib/process.mjs';

const scopeFile = 'docs/snippet-scope.d.ts';
const fencedBlock = /^( *)```(\w*).*\n([\s\S]*?)^\1```.*$/gm;
const languages = ['js', 'ts', 'javascript', 'typescript', 'mjs', 'jsx', 'tsx'];
/** No fault in a snippet, which may be JavaScript. */
const untypedParameter = /: (Parameter|Binding element) '\w+' implicitly has/;

const blank = (text) => text.replace(/[^\n]/g, '');

/** What `import clause from source` declares, as statements that may stand in a block. */
function declarationsOf(clause, source) {
  const module = `await import(${source})`;
  if (clause === undefined) return `${module};`;
  // The scope has it already, and with its types, which a constant would hide.
  if (clause === '* as THREE' && source === "'three'") return '';
  if (clause.startsWith('*')) return `const ${clause.split(' ').at(-1)} = ${module};`;
  const [first, named = ''] = clause.split(/[{}]/);
  const areTypes = first.trim() === 'type';
  const names = named.split(',').map((name) => name.trim());
  if (!areTypes && first) names.push(`default as ${first.replace(',', '').trim()}`);
  return names
    .filter(Boolean)
    .map((name) => {
      const [exported, local = exported] = name.replace(/^type /, '').split(' as ');
      return areTypes || name.startsWith('type ')
        ? `type ${local} = import(${source}).${exported};`
        : `const { ${exported}: ${local} } = ${module};`;
    })
    .join(' ');
}

const withoutModuleSyntax = (code) =>
  code
    .replace(
      /^ *import\s+(?:([^';]+?)\s+from\s+)?('[^']+');?/gm,
      (statement, clause, source) => declarationsOf(clause, source) + blank(statement),
    )
    .replace(/^ *export (default )?/gm, (_, isDefault) => (isDefault ? 'void ' : ''));

function moduleOf(page) {
  let [text, end, depth] = ['', 0, 0];
  for (const { 0: block, 2: language, 3: code, index } of page.matchAll(fencedBlock)) {
    if (!languages.includes(language)) continue;
    text += `${blank(page.slice(end, index))};{\n${withoutModuleSyntax(code)}`;
    end = index + block.length;
    depth++;
  }
  return `${text}${'}'.repeat(depth)}\n${readFileSync(join(root, scopeFile), 'utf8')}`;
}

/** The type errors in `pages`, which holds Markdown by file name, as lines such as `docs/a.md:3: message`. */
export function faultsIn(pages) {
  const folder = join(buildFolder, 'snippets');
  return withLock(folder, () => {
    rmSync(folder, { recursive: true, force: true });
    for (const [name, page] of Object.entries(pages)) writeIfChanged(join(folder, `${name}.tsx`), moduleOf(page));
    writeIfChanged(join(folder, 'tsconfig.json'), JSON.stringify({ extends: '../../tsconfig.json', include: ['.'] }));
    const args = [packageCommand('typescript', 'tsc'), '--pretty', 'false'];
    const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd: folder, encoding: 'utf8' });
    if (status === 0) return [];
    return (stdout + stderr)
      .replace(/^(.+\.md)\.tsx\((\d+),\d+\): error TS\d+/gm, '$1:$2')
      .trim()
      .split(/\n(?! )/)
      .filter((fault) => !untypedParameter.test(fault));
  });
}

export async function checkSnippets() {
  announce("Checking the types of the manual's snippets");
  const names = [
    'README.md',
    ...readdirSync(join(root, 'docs')).map((file) => `docs/${file}`),
    ...packages.map(({ name }) => `packages/${name}/README.md`),
  ].filter((name) => name.endsWith('.md') && existsSync(join(root, name)));
  const faults = await faultsIn(
    Object.fromEntries(names.map((name) => [name, readFileSync(join(root, name), 'utf8')])),
  );
  if (faults.length === 0) return;
  console.error(faults.join('\n'));
  throw new Failure(`Some snippets do not type-check. Names that a page takes for granted belong in ${scopeFile}.`);
}
