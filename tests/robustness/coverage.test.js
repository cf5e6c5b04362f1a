// The sweep and the model know only what calls.js lists, so that is held to the API reports and to the engine's checks.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { packages } from '../../scripts/lib/packages.mjs';
import { open } from '../worker/support.js';
import { callerOf, freeCalls, workerCalls, worldCalls } from './calls.js';
import { pathsIn, valueAt } from './mistakes.js';
import { plainStage, stage } from './stage.js';

/** For each object that has been checked as options, the keys that it might have had. */
const allowedKeys = vi.hoisted(() => new WeakMap());

vi.mock('../../packages/core/src/validation/checks.ts', async (importOriginal) => {
  const checks = await importOriginal();
  const checkOptions = (call, name, options, keys) => {
    checks.checkOptions(call, name, options, keys);
    if (!allowedKeys.has(options)) allowedKeys.set(options, keys);
  };
  return { ...checks, checkOptions };
});

// Only React calls components and hooks. Their props go to the calls that are listed here. The calls of `net`
// need two worlds, and their mistakes are in tests/net/packets.test.js.
const reports = packages
  .filter(({ name }) => name !== 'react' && name !== 'net')
  .flatMap(({ folder }) => readdirSync(join(folder, 'api')).map((file) => join(folder, 'api', file)))
  .map((file) => readFileSync(file, 'utf8'))
  .join('\n');

const matches = (text, pattern) => Array.from(text.matchAll(pattern), ([, name]) => name);

/** Every method, setter and writable field, as calls.js names them. An interface's fields are options or results. */
function reportedMembers() {
  return [...reports.matchAll(/^(?:export )?(class|interface) ([A-Za-z]+).*\{$([\s\S]*?)^\}/gm)].flatMap(
    ([, kind, owner, text]) => {
      const writable = kind === 'class' ? matches(text, /^ {4}(?:set (?=\w+\()|(?=\w+: ))(\w+)/gm) : [];
      const members = [...matches(text, /^ {4}(?!constructor)(\w+)[<(]/gm), ...writable.map((name) => `${name}=`)];
      // A WorkerWorld's InheritedMembers are World's methods under other types.
      return members.map((member) => `${owner === 'InheritedMembers' ? 'World' : owner}.${member}`);
    },
  );
}

const classesOf = (value) => (value ? [value.constructor.name, ...classesOf(Object.getPrototypeOf(value))] : []);

test('the table has every function, method and setter of the API reports', async () => {
  const s = await stage((await open()).world);
  const listed = [...freeCalls, ...worldCalls, ...workerCalls].flatMap(([name]) => {
    const [target, member] = name.split('.');
    // What has no class is on the stage by the name of its interface.
    return member ? [target, ...classesOf(s[target])].map((owner) => `${owner}.${member}`) : name;
  });
  const known = new Set(listed.map((name) => name.toLowerCase()));
  const reported = [...matches(reports, /^export function (\w+)/gm), ...reportedMembers()];
  expect(reported).toEqual(expect.arrayContaining(['readGLTF', 'Body.type=', 'WheelJoint.brake=', 'Scenery.remove']));
  // The sweep has a test of its own for that one.
  expect(reported.filter((name) => !known.has(name.toLowerCase()))).toEqual(['World.dispose']);
});

test('the table has every option that a call takes', async () => {
  const s = await plainStage();
  /** By a call's name, the place in its arguments and the keys allowed there. */
  const unused = new Map();
  for (const [name, argsOf] of [...freeCalls, ...worldCalls]) {
    const args = argsOf(s);
    (await callerOf(s, name).invoke(args))?.dispose?.();
    s.world.restore(s.snapshot);
    for (const path of pathsIn(args)) {
      const options = valueAt(args, path);
      const keys = [...(allowedKeys.get(options) ?? [])];
      const place = `${name} ${path.join('.')} of ${keys}`;
      unused.set(
        place,
        (unused.get(place) ?? keys).filter((key) => !(key in options)),
      );
    }
  }
  expect(unused.has('fluid.emit 0 of position,velocity')).toBe(true);
  expect([...unused].filter(([, keys]) => keys.length > 0)).toEqual([]);
});
