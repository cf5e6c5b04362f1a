import { expect, test } from 'vitest';
import { faultsIn } from '../../scripts/snippets.mjs';

const page = `# A page

~~~js
import {
  createWorld,
} from '@engine/core';
const world = await createWorld();
const crate = world.addBody({ shape: box(1, 1, 1) });
world.addInstances(crateMesh);
~~~

~~~text
not code at all
~~~

~~~ts
crate.wake();
crate.waken();
const report = (body) => console.log(body);
~~~
`.replaceAll('~', '`');

test("a snippet is checked with its imports and the blocks above it, and a fault has the page's line", async () => {
  expect(await faultsIn({ 'docs/page.md': page })).toEqual([
    expect.stringMatching(/^docs\/page.md:9: .*addInstances/),
    expect.stringMatching(/^docs\/page.md:18: .*waken/),
  ]);
});
