// A character is a body of the table, with its settings and the parts of its velocity.
import {
  Character,
  type CharacterSettings,
  type CharacterSpec,
  checkSettings,
  writeSettings,
} from '../character/character.ts';
import { ArgumentRecord, noId, SavedCharacterRecord } from '../generated/abi.ts';
import type { EngineInstance } from '../runtime/instance.ts';
import { checkOptions } from '../validation/checks.ts';
import { outOfMemory } from '../validation/errors.ts';
import { limits, range } from '../validation/limits.ts';
import { zero } from '../validation/vectors.ts';
import type { Core } from '../world/core.ts';
import type { BodyReader } from './bodies.ts';
import type { Capture } from './capture.ts';
import { describe, fillRecord, greatestSpeed, scalar, vector, within } from './fields.ts';
import { call, damaged } from './file.ts';
import { type Entry, entriesOf, entryOf } from './json.ts';

const { bulk } = ArgumentRecord;

const settingKeys: ReadonlySet<keyof CharacterSettings> = new Set([
  ...(['radius', 'height', 'stepHeight', 'maxSlope', 'pushForce', 'acceleration', 'airAcceleration', 'grip'] as const),
]);

function stateFields(units: number) {
  const speeds = within(greatestSpeed * units);
  return {
    walk: vector(SavedCharacterRecord.walk, speeds),
    gait: vector(SavedCharacterRecord.gait, speeds),
    groundVelocity: vector(SavedCharacterRecord.groundVelocity, speeds),
    externalVelocity: vector(SavedCharacterRecord.externalVelocity, speeds),
    knock: vector(SavedCharacterRecord.knock, speeds),
    jumpSpeed: scalar(SavedCharacterRecord.jumpSpeed, range(0, speeds.max)),
    currentHeight: scalar(SavedCharacterRecord.currentHeight, range(0, 1e4 * units)),
    groundNormal: vector(SavedCharacterRecord.groundNormal, within(1.01)),
    groundFriction: scalar(SavedCharacterRecord.groundFriction, limits.friction),
    surface: scalar(SavedCharacterRecord.surface, range(noId, limits.surfaces)),
  };
}

/** The parts of the velocity are the controller's own business, so a file need not have them. */
function withVelocityParts(state: Entry): Entry {
  return { gait: state.walk, groundVelocity: zero, externalVelocity: zero, knock: zero, ...state };
}

export function writeCharacters(engine: EngineInstance, capture: Capture, rows: Int32Array): Entry[] {
  const fields = stateFields(engine.unitsPerMetre);
  return capture.bodies.bodies
    .filter(({ spec }) => 'character' in spec)
    .map(({ bodyIndex, spec }) => {
      engine.wasm.saveCharacter(bodyIndex);
      const numbers = engine.memory.argumentBuffer;
      const ground = numbers[bulk + SavedCharacterRecord.ground];
      return {
        body: rows[bodyIndex],
        settings: (spec as CharacterSpec).settings,
        ground: ground === noId ? undefined : rows[ground],
        state: describe(fields, numbers, bulk),
      };
    });
}

/** Builds the characters in the engine. Their state is set once their bodies have their motion. */
export function readCharacters(core: Core, list: unknown, bodies: BodyReader) {
  const fields = stateFields(core.unitsPerMetre);
  const taken = new Set<number>();
  const characters = entriesOf('characters', list).map((entry) => {
    const bodyIndex = bodies.indexAt("a character's body", entry.body);
    if (taken.has(bodyIndex)) throw damaged('two characters have the same body');
    taken.add(bodyIndex);
    checkOptions(call, "a character's settings", entry.settings, settingKeys);
    const settings = checkSettings(core, call, entry.settings);
    const record = new Float64Array(SavedCharacterRecord.stride);
    fillRecord('character', fields, withVelocityParts(entryOf("a character's state", entry.state)), record, 0);
    record[SavedCharacterRecord.ground] = entry.ground === undefined ? noId : bodies.indexAt('ground', entry.ground);
    if (!core.wasm.characterAdd(bodyIndex)) throw outOfMemory(call);
    writeSettings(core.wasm, bodyIndex, settings);
    if (record[SavedCharacterRecord.currentHeight] > 0) core.wasm.characterSetHeight(bodyIndex, settings.height);
    return { bodyIndex, settings, record };
  });
  return {
    setStates(): void {
      for (const { bodyIndex, record } of characters) {
        core.memory.argumentBuffer.set(record, bulk);
        core.wasm.loadCharacter(bodyIndex);
      }
    },
    createObjects(): void {
      for (const { bodyIndex, settings } of characters) new Character(core.bodies.stateAt(bodyIndex), settings);
    },
  };
}
