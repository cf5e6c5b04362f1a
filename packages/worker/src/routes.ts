// Where each of the engine's exports runs. One that is not named here runs in both worlds, which is always safe.
import { addressParameters, EventRecord, ExchangeRecord, type Exports, HitRecord } from '@engine/core/internal';

export interface Route {
  name: string;
  place: 'both' | 'replica' | 'worker';
  /** Which of its arguments are addresses. */
  addresses: readonly number[];
  /** How many doubles of the exchange it may read. */
  reach: number;
  /** Of the records that it leaves in the page, if it reads a list. */
  stride: number | undefined;
}

const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join('|'));

const inReplica = anyOf(
  /^(exchange|memory|outline|seat|survey|sync)/,
  /(Get|Is|Has|Read)[A-Z]|(Address|Count|Generation|Hash)$/,
  /^(bodyMass|characterGround|collider(First|Geometry|Next)|joint(FirstEdge|Measure|NextEdge))$/,
  /^replica(Adopt|Resize)$/,
);

/** The replica has no contacts, and its broad phase knows only where bodies were put. */
const inWorker = /^(query(?!Read|Exclude)|touchesFind|worldStep|worldIslandCount)/;

/** These read what the engine works out only when it is needed. */
export const needsEdits = /^(bodyMass|bodyGetCenterOfMass|bodyGetInertia|outlineTrace)/;

/** The calls of every frame. Looking for changes in the page would be most of their cost. */
const leavesPage = /^(body[A-Z]|character|collider|query|touches|jointSet[A-Z]|replicaApplyEdits|worldStep)/;

const strides: Record<string, number> = {
  queryReadHits: HitRecord.stride,
  queryReadBodies: 1,
  touchesRead: EventRecord.stride,
};

export function routesOf(wasm: Exports): Route[] {
  const names = Object.keys(wasm).filter((name) => typeof Reflect.get(wasm, name) === 'function');
  return names.map((name) => ({
    name,
    place: inWorker.test(name) ? 'worker' : inReplica.test(name) ? 'replica' : 'both',
    addresses: Reflect.get(addressParameters, name) ?? [],
    reach: leavesPage.test(name) ? ExchangeRecord.page : ExchangeRecord.stride,
    stride: strides[name],
  }));
}
