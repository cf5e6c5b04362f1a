// Puts every mistake in every place of every public call. Unless the run is long, each place gets a share of them.
import { EngineError } from '@engine/core';
import { show } from '@engine/core/internal';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { callerOf, freeCalls, outlivesItsWorld, worldCalls } from './calls.js';
import { mistakesFor, nonsense, pathsIn, valueAt, withValue } from './mistakes.js';
import { plainStage } from './stage.js';
import { attempt, fingerprintOf, isLong, isWhole } from './support.js';

const calls = [...freeCalls, ...worldCalls];

/** Places that take any value, or any name, or that go by truth. */
const takesAnything = /userData|holes\.\d|isBox3|^helper\.show/;
const takesAnyName = /(groups|collidesWith|ignores)(= 0)?\.\d$/;
const takesAnyKey = /^world\.castRay 3$|^world\.use|image$|shapes$/;

/** A spring that is longer than the world overflows a float. Its body is put back and disabled, as documented. */
const isVastSpring = (place, value) => /[lL]ength/.test(place) && value > 2e7;

const share = isLong ? 1 : 7;
/** Each way of spoiling one of these meets a check of its own, so none is left out. */
const isComposite = (value) => Boolean(value?.isObject3D || value?.bones || value?.parser);

const steps = (world, count) => {
  for (let i = 0; i < count; i++) world.fixedStep();
};

/** Resolves to what is wrong after a call that was not refused. */
async function tryOut(s, result) {
  const { world } = s;
  const things = [s.body, s.other, s.character.body, s.cloth, s.fluid, result];
  if (result?.kind) things.push(world.addBody({ shape: result, type: 'static' }));
  if (result?.emit) result.fill({ min: [-1, 0, -1], max: [0, 1, 0] });
  steps(world, 2);
  world.sync();
  if (typeof result === 'function') result();
  await result?.fixedStep?.();
  result?.dispose?.();
  return things.every(isWhole) ? undefined : 'leaves something that is not finite';
}

// A body's fault is a warning, and three.js logs an error for a broken geometry.
beforeEach(() => {
  for (const level of ['warn', 'error']) vi.spyOn(console, level).mockImplementation(() => {});
});
afterEach(() => void vi.restoreAllMocks());

describe('a mistake is refused and changes nothing, or does no harm', () => {
  test.each(calls)('%s (%#)', async (name, argsOf) => {
    const s = await plainStage();
    const { world } = s;
    const args = argsOf(s);
    const { invoke } = callerOf(s, name);
    const [start, before] = [world.snapshot(), world.hash()];
    const faults = [];
    const refused = [];
    let turn = name.length;

    for (const path of pathsIn(args)) {
      const place = `${name} ${path.join('.')}`;
      const good = valueAt(args, path);
      for (const mistake of mistakesFor(s, good)) {
        const isMisspelt = mistake?.misspelt && !takesAnyKey.test(place);
        if (turn++ % share !== 0 && !isMisspelt && !isComposite(good)) continue;
        const fault = (what) => faults.push(`${place} = ${show(mistake)} ${what}`);
        const spoilt = withValue(args, path, mistake);
        const was = fingerprintOf(world);
        const { result, error } = await attempt(() => invoke(spoilt));
        if (error) {
          if (!(error instanceof EngineError)) fault(`throws ${error.stack}`);
          else if (!/^[\w.]+: .*[.?]$/s.test(error.message)) fault(`has the message ${error.message}`);
          if (fingerprintOf(world) !== was) fault('is refused, but changes the world');
          refused.push(spoilt);
          continue;
        }
        const isFree = takesAnything.test(place) || (typeof mistake === 'string' && takesAnyName.test(place));
        if (isMisspelt || (nonsense.includes(mistake) && !isFree)) fault('is accepted');
        const after = await attempt(() => tryOut(s, result));
        if (after.error && !(after.error instanceof EngineError)) fault(`leads to ${after.error.stack}`);
        if (after.result) fault(after.result);
        const hasFaulted = console.warn.mock.calls.some(([text]) => text.includes('finite'));
        if (hasFaulted && !isVastSpring(place, mistake)) fault('leads to a fault');
        console.warn.mockClear();
        world.restore(start);
      }
    }
    expect(faults).toEqual([]);

    // What is hidden from a fingerprint would show in the steps that follow.
    expect(world.hash()).toBe(before);
    steps(world, 5);
    const future = world.hash();
    world.restore(start);
    for (const spoilt of refused) await attempt(() => invoke(spoilt));
    steps(world, 5);
    expect(world.hash()).toBe(future);

    world.restore(start);
    await invoke(args);
  });
});

/** Its methods and accessors, as [name, descriptor, the class that has it]. */
function membersOf(object) {
  if (object === null || object === Object.prototype) return [];
  const own = Object.entries(Object.getOwnPropertyDescriptors(object))
    .filter(([key, { get, value }]) => key !== 'constructor' && (get || typeof value === 'function'))
    .map((entry) => [...entry, object]);
  return [...own, ...membersOf(Object.getPrototypeOf(object))];
}

const targetNames = [...new Set(worldCalls.flatMap(([name]) => name.match(/^\w+(?=\.)/) ?? []))];

test.each(['removed', 'disposed'])('whatever is %s says so, or does no harm', async (state) => {
  const s = await plainStage();
  const lasting = worldCalls.filter(([name]) => state === 'disposed' || name !== 'world.restore');
  const prepared = lasting.map(([name, argsOf]) => [name, argsOf(s)]);
  if (state === 'disposed') s.world.dispose();
  else for (const target of [...targetNames, 'terrain', 'other']) s[target].remove?.();

  const faults = [];
  for (const [name, args] of prepared) {
    const { target, invoke } = callerOf(s, name);
    const { error } = await attempt(() => invoke(args));
    const mustThrow = !outlivesItsWorld.test(name) && (state === 'disposed' || target?.remove);
    if (error ? error.code !== state : mustThrow) faults.push(`${name}: ${error?.stack}`);
  }
  for (const target of targetNames) {
    for (const [key] of membersOf(s[target])) {
      const { error } = await attempt(() => s[target][key]);
      if (error && error.code !== state) faults.push(`${target}.${key}: ${error.stack}`);
    }
  }
  expect(faults).toEqual([]);
});
