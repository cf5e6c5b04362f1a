// What a player may send, and what it does. The server and its clients are given the same controls.
import type { Body, Character, Vehicle } from '@engine/core';
import {
  type BodyState,
  type Core,
  checkCount,
  checkFunction,
  checkNumber,
  checkObject,
  checkOptions,
  invalid,
  isList,
  range,
  stateOf,
} from '@engine/core/internal';

/** A body, a character or a vehicle: what a player controls, or what a client makes of one of the server's bodies. */
export type Actor = Body | Character | Vehicle;

/** The fields of a player's input, by name. Each is a number from `min` to `max`, or a button. There are up to 32. */
export type InputFields = Readonly<Record<string, readonly [min: number, max: number] | 'button'>>;

/** A player's input in one step: a number for each range, and true or false for each button. */
export type Input<Fields extends InputFields> = {
  -readonly [Name in keyof Fields]: Fields[Name] extends 'button' ? boolean : number;
};

/** How players move. Put it in a module that both the server and the page import. */
export interface Controls<Fields extends InputFields = InputFields, Avatar extends Actor = Actor> {
  /** All that a client can send. The server holds every number to its range. */
  readonly input: Fields;
  /**
   * Runs before each step: on the server for every player, and on a client for its own avatar, where it runs again for
   * the steps of a rollback. So it must change nothing but the avatar.
   */
  apply(avatar: Avatar, input: Readonly<Input<Fields>>): void;
}

export interface InputField {
  readonly name: string;
  readonly isButton: boolean;
  readonly min: number;
  readonly max: number;
}

/** An input as a number for each field. A button is 0 or 1. */
export type InputValues = readonly number[];

export const maxInputFields = 32;
const controlsKeys: ReadonlySet<string> = new Set(['input', 'apply']);
/** Numbers travel as 32-bit floats. */
const bounds = range(-1e30, 1e30);

export const clamp = (value: number, min: number, max: number): number => Math.min(Math.max(value, min), max);

function parseField(call: string, name: string, field: unknown): InputField {
  if (field === 'button') return { name, isButton: true, min: 0, max: 1 };
  const path = `controls.input.${name}`;
  if (!isList(field) || field.length !== 2) throw invalid(call, path, "[min, max] or 'button'", field);
  const min = checkNumber(call, `${path}[0]`, field[0], bounds);
  return { name, isButton: false, min, max: checkNumber(call, `${path}[1]`, field[1], range(min, bounds.max)) };
}

/** Checked controls. */
export class ControlScheme {
  readonly fields: readonly InputField[];
  /** The input of a player who touches nothing: each field is as near to zero as it can be. */
  readonly neutral: InputValues;
  readonly #controls: Controls | undefined;

  constructor(call: string, controls: Controls | undefined) {
    if (controls !== undefined) {
      checkOptions(call, 'controls', controls, controlsKeys);
      checkObject(call, 'controls.input', controls.input);
      checkFunction(call, 'controls.apply', controls.apply);
    }
    const entries = Object.entries(controls?.input ?? {});
    checkCount(call, 'fields in controls.input', entries.length, maxInputFields);
    this.fields = entries.map(([name, field]) => parseField(call, name, field));
    this.neutral = this.fields.map(({ min, max }) => clamp(0, min, max));
    this.#controls = controls;
  }

  /** Returns the values that the server will see, when a user has written `input`. Anything but a number is neutral. */
  valuesOf(input: Readonly<Record<string, unknown>>): InputValues {
    return this.fields.map(({ name, isButton, min, max }, i) => {
      const value = input[name];
      if (isButton) return value ? 1 : 0;
      return typeof value === 'number' && !Number.isNaN(value) ? clamp(Math.fround(value), min, max) : this.neutral[i];
    });
  }

  inputOf(values: InputValues): Record<string, number | boolean> {
    return Object.fromEntries(this.fields.map(({ name, isButton }, i) => [name, isButton ? values[i] > 0 : values[i]]));
  }

  /** Applies an input. If that throws, the error reaches the caller of the world's step once the step is over. */
  apply(core: Core, avatar: Actor, values: InputValues): void {
    if (avatar.isRemoved) return;
    try {
      this.#controls?.apply(avatar, this.inputOf(values) as Input<InputFields>);
    } catch (error) {
      core.deferred.keep(error);
    }
  }
}

/** Returns the state of an actor's body. Throws unless `actor` is one of this world's, and alive. */
export function checkActor(core: Core, call: string, name: string, actor: unknown): BodyState {
  const body = typeof actor === 'object' && actor !== null && 'body' in actor ? actor.body : actor;
  const state = stateOf(core, call, name, body);
  state.enter(call);
  return state;
}
