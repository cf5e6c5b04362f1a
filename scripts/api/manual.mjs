// Gives TypeDoc the pages of the manual, in the groups and the order of the README's table.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Comment, CommentTag, Converter, JSX, ReflectionKind } from 'typedoc';
import { root } from '../lib/paths.mjs';

const readme = join(root, 'README.md');

/** Each row of the table has a task, unless that is the same as in the row above, and links to its pages. */
function listPages() {
  let group;
  return [...readFileSync(readme, 'utf8').matchAll(/^\| (?:\*\*(.*?)\*\*)?(.*)/gm)].flatMap(([, task, row]) => {
    group = task ?? group;
    return [...row.matchAll(/\]\((.*?\.md)\)/g)].map(([, path]) => ({ path: join(root, path), group }));
  });
}

const pages = listPages();

export const manualOptions = {
  readme,
  projectDocuments: pages.map(({ path }) => path),
  groupOrder: [...new Set(pages.map(({ group }) => group)), '*'],
  sortEntryPoints: false,
  navigation: { includeGroups: true },
  searchInDocuments: true,
  searchInComments: true,
  highlightLanguages: ['cpp', 'html', 'javascript', 'json', 'shellscript', 'tsx', 'typescript'],
};

export function manualPlugin({ converter, renderer }) {
  renderer.hooks.on('sidebar.begin', (context) =>
    JSX.createElement(
      'p',
      null,
      JSX.createElement('a', { href: context.relativeURL('../index.html') }, '‹ The examples'),
    ),
  );
  converter.on(Converter.EVENT_RESOLVE_BEGIN, ({ project }) => {
    for (const each of project.getChildrenByKind(ReflectionKind.Module)) {
      each.comment ??= new Comment();
      each.comment.blockTags.push(new CommentTag('@group', [{ kind: 'text', text: 'API reference' }]));
    }
  });
  converter.on(Converter.EVENT_CREATE_DOCUMENT, (_context, page) => {
    page.frontmatter.group = pages.find(({ path }) => path === join(root, `${page.name}.md`)).group;
    page.name = page.content[0].text.match(/^# (.*)/)[1];
    // A link to an example's file leads to the gallery's page of its source.
    page.content = page.content.map((part) => {
      const example = part.kind === 'relative-link' && part.text.match(/examples\/scenes\/(\w+)\.tsx?$/)?.[1];
      return example ? { kind: 'text', text: `../../source.html?example=${example}` } : part;
    });
  });
}
