// Turns the mark on an export into its route in a worker world. packages/worker/src/protocol.ts describes a route.
import { Failure } from './process.mjs';

/** Takes an entry of `exports` in the result of readAbi(), and that whole result. */
export function routeOf({ name, parameters, kind, reads }, { reads: flags, tables }) {
  const has = (flag) => (reads & flags[flag]) !== 0;
  const placesOf = (isWanted) => parameters.flatMap((parameter, place) => (isWanted(parameter) ? place : []));
  const recordLength = (reads >>> flags.recordSizeShift) / 8;
  const countAt = has('counted') ? placesOf((parameter) => parameter.name === 'count')[0] : -1;
  if (countAt === undefined) throw new Failure(`${name} is marked reads::bulk, so it needs a parameter named count.`);
  const bodies = has('motion') ? placesOf(({ type }) => type === 'BodyIndex') : [];
  if (has('motion') && bodies.length === 0) {
    throw new Failure(`${name} is marked reads::motion, so it needs a parameter of the type BodyIndex.`);
  }
  const { body, bulk } = tables.ArgumentRecord;
  return {
    name,
    place: has('contacts') ? 'worker' : kind === tables.ExportKind.command ? 'both' : 'replica',
    addresses: placesOf(({ type }) => type.includes('*')),
    fixedLength: has('records') ? bulk : has('vectors') ? body : 0,
    recordLength,
    countAt,
    motions: has('allMotions') ? 'all' : has('listedMotions') ? 'listed' : bodies,
    readsDerivedData: has('derivedData'),
  };
}
