// Puts every mistake in every place of every public call. Unless the run is long, each place gets a share of them.
import { EngineError } from '@engine/core';
import { show } from '@engine/core/internal';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { callerOf, freeCalls, functions, worldCalls } from './calls.js';
import { mistakesFor, nonsense, pathsIn, valueAt, withValue } from './mistakes.js';
import { stage } from './stage.js';
import { fingerprintOf, hasFiniteState, isLong } from './support.js';

const calls = [...freeCalls, ...worldCalls];

/** Places that take any value, or any name, or that go by truth. */
const takesAnything = /userData|holes\.\d|^instances\.spawn.*color/;
const takesAnyName = /(groups|collidesWith|ignores)(= 0)?\.\d$/;

/** No solver in floats can hold a small body on an arm of kilometres. It is put back and disabled, as documented. */
const isVastArm = (place, value) => /[aA]nchor|[lL]ength/.test(place) && value > 1000;

const share = isLong ? 1 : 7;

const steps = (world, count) => {
  for (let i = 0; i < count; i++) world.fixedStep();
};

async function attempt(work) {
  try {
    return { result: await work() };
  } catch (error) {
    return { error };
  }
}

/** Returns what is wrong after a call that was not refused. */
function tryOut(s, result) {
  const { world } = s;
  const bodies = [s.body, s.other, s.character.body, result];
  if (result?.kind) bodies.push(world.addBody({ shape: result, type: 'static' }));
  steps(world, 2);
  world.sync();
  if (typeof result === 'function') result();
  result?.dispose?.();
  const isBroken = (body) => body?.getContacts && !body.isRemoved && !hasFiniteState(body);
  return bodies.some(isBroken) ? 'leaves a body that is not finite' : undefined;
}

// A body's fault is a warning.
beforeEach(() => void vi.spyOn(console, 'warn').mockImplementation(() => {}));
afterEach(() => void vi.restoreAllMocks());

describe('a mistake is refused and changes nothing, or does no harm', () => {
  test.each(calls)('%s (%#)', async (name, argsOf) => {
    const s = await stage();
    const { world } = s;
    const args = argsOf(s);
    const { invoke } = callerOf(s, name);
    const [start, before] = [world.snapshot(), world.hash()];
    const faults = [];
    const refused = [];
    let turn = name.length;

    for (const path of pathsIn(args)) {
      const place = `${name} ${path.join('.')}`;
      for (const mistake of mistakesFor(s, valueAt(args, path))) {
        if (turn++ % share !== 0) continue;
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
        if (nonsense.includes(mistake) && !isFree) fault('is accepted');
        const after = await attempt(() => tryOut(s, result));
        if (after.error && !(after.error instanceof EngineError)) fault(`leads to ${after.error.stack}`);
        if (after.result) fault(after.result);
        const hasFaulted = console.warn.mock.calls.some(([text]) => text.includes('finite'));
        if (hasFaulted && !isVastArm(place, mistake)) fault('leads to a fault');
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

test('the table has every function, method and setter', async () => {
  const s = await stage();
  const names = new Set(calls.map(([name]) => name));
  const missing = Object.keys(functions).filter((name) => !names.has(name));
  for (const target of targetNames) {
    for (const [key, { set, value }, owner] of membersOf(s[target])) {
      const shares = (other) => s[other] === owner || Object.prototype.isPrototypeOf.call(owner, s[other]);
      const isListed = targetNames.some((other) => shares(other) && names.has(`${other}.${key}${set ? '=' : ''}`));
      if ((set || value) && !isListed) missing.push(`${target}.${key}`);
    }
  }
  expect(missing).toEqual(['EngineError', 'world.dispose']);
});

test.each(['removed', 'disposed'])('whatever is %s throws an EngineError, or does no harm', async (state) => {
  const s = await stage();
  const lasting = worldCalls.filter(([name]) => state === 'disposed' || name !== 'world.restore');
  const prepared = lasting.map(([name, argsOf]) => [name, argsOf(s)]);
  if (state === 'disposed') s.world.dispose();
  else for (const target of [...targetNames, 'terrain', 'other']) s[target].remove?.();

  const faults = [];
  for (const [name, args] of prepared) {
    const { target, invoke } = callerOf(s, name);
    const { error } = await attempt(() => invoke(args));
    const mustThrow = !/\.remove$|^PhysicsHelper/.test(name) && (state === 'disposed' || target?.remove);
    if (error ? !(error instanceof EngineError) : mustThrow) faults.push(`${name}: ${error?.stack}`);
  }
  for (const target of targetNames) {
    for (const [key] of membersOf(s[target])) {
      const { error } = await attempt(() => s[target][key]);
      if (error && error.code !== state) faults.push(`${target}.${key}: ${error.stack}`);
    }
  }
  expect(faults).toEqual([]);
});
