// Every scene, described once for all engines.

import { brickWall, chainsOnMesh, concavePile, tableHeight, tabletop } from './games.mjs';
import { sleepingField, stacks } from './instances.mjs';
import { city, jointGrid } from './joints.mjs';
import { boxes, churn, mixedPile, pyramid, rocks, smash, spheres, stirredPile, uniqueHulls, walls } from './piles.mjs';
import { queryStorm, raysOnMesh, townCasts, townOverlaps } from './queries.mjs';
import {
  heightAndAwake,
  heightAndGap,
  heightAndLost,
  lostAndGap,
  meanHeight,
  meanTravel,
  onTable,
  overlapCount,
  rayHits,
  standingAndLost,
  travelAndGap,
} from './sanity.mjs';
import { propsOnHeightfield, propsOnMesh, terrainHeight } from './terrain.mjs';

/**
 * @typedef {object} Content
 * @property {import('../engines/index.mjs').BodyData[]} bodies
 * @property {import('../engines/index.mjs').BodyData} [terrain] Added first, and timed on its own.
 * @property {import('../engines/index.mjs').InstancesData[]} [instances] Synced after every step.
 * @property {import('../engines/index.mjs').JointData[]} [joints] Muscles are given their angles before every step.
 * @property {import('../engines/index.mjs').Rays} [rays] Cast after every step.
 * @property {{ arrivals: object[], perStep: number, population: number }} [churn] Bodies that come and go.
 * @property {{ bodies: object[], interval: number }} [shots] Bodies that are added one by one, so many steps apart.
 *
 * @typedef {object} Scene
 * @property {() => Content} content
 * @property {number} settle Simulated seconds before the clock starts.
 * @property {number} seconds Simulated seconds on the clock.
 * @property {(outcome: object) => string} sanity
 * @property {boolean} [sleep]
 * @property {boolean} [weightless]
 * @property {number} [lengthScale] Scales the tolerances of a peer that asks for that in a scene of small things.
 * @property {boolean} [batched] Rays go in one call where the engine has one. It repeats a scene, so is in no mean.
 * @property {boolean} [reportsCreation] Adds rows for creation time and memory.
 */

/** @type {Record<string, Scene>} */
export const scenes = {
  pyramid: { content: pyramid, settle: 1, seconds: 2, sanity: meanHeight },
  'mixed-pile': { content: mixedPile, settle: 1.5, seconds: 3, sanity: meanHeight },
  smash: { content: smash, settle: 0, seconds: 1.5, weightless: true, sanity: meanTravel },
  'query-storm': { content: queryStorm, settle: 0, seconds: 0.5, sanity: rayHits },
  'query-storm-batched': { content: queryStorm, settle: 0, seconds: 0.5, batched: true, sanity: rayHits },
  'joint-grid': { content: jointGrid, settle: 0.5, seconds: 2, sanity: heightAndGap },
  'city-25': { content: () => city(25), settle: 3, seconds: 3, sleep: true, sanity: travelAndGap },
  'city-100': { content: () => city(100), settle: 3, seconds: 2, sleep: true, sanity: travelAndGap },
  'boxes-falling': { content: boxes, settle: 0, seconds: 3, sleep: true, sanity: heightAndAwake },
  'boxes-awake': { content: boxes, settle: 5, seconds: 3, sanity: heightAndAwake },
  'boxes-asleep': { content: boxes, settle: 15, seconds: 20, sleep: true, sanity: heightAndAwake },
  'spheres-awake': { content: spheres, settle: 5, seconds: 3, sanity: heightAndAwake },
  'spheres-asleep': { content: spheres, settle: 5, seconds: 20, sleep: true, sanity: heightAndAwake },
  rocks: { content: rocks, settle: 5, seconds: 3, sanity: meanHeight },
  walls: { content: walls, settle: 0.1, seconds: 1.5, sanity: meanTravel },
  'props-on-mesh': { content: propsOnMesh, settle: 0, seconds: 4, sanity: heightAndLost(terrainHeight) },
  'props-on-heightfield': { content: propsOnHeightfield, settle: 0, seconds: 4, sanity: heightAndLost(terrainHeight) },
  'instances-awake': { content: stacks, settle: 0.5, seconds: 1, sanity: heightAndAwake },
  'instances-asleep': {
    content: () => sleepingField(100_000),
    settle: 3,
    seconds: 2,
    sleep: true,
    reportsCreation: true,
    sanity: heightAndAwake,
  },
  'stirred-pile': { content: stirredPile, settle: 3, seconds: 3, sanity: heightAndLost(() => 0) },
  'rays-on-mesh': { content: raysOnMesh, settle: 0.25, seconds: 0.5, sanity: rayHits },
  'town-casts': { content: townCasts, settle: 0.5, seconds: 1, sanity: rayHits },
  'town-overlaps': { content: townOverlaps, settle: 0.5, seconds: 1, sanity: overlapCount },
  'unique-hulls': { content: uniqueHulls, settle: 0.5, seconds: 3, sanity: meanHeight },
  churn: { content: churn, settle: 3.5, seconds: 3, sanity: heightAndLost(() => 0) },
  'brick-wall': { content: brickWall, settle: 0, seconds: 4, sleep: true, sanity: standingAndLost },
  'chains-on-mesh': { content: chainsOnMesh, settle: 0, seconds: 3, sleep: true, sanity: lostAndGap(terrainHeight) },
  'concave-pile': { content: concavePile, settle: 0, seconds: 4, sleep: true, sanity: heightAndLost(() => 0) },
  tabletop: { content: tabletop, settle: 0, seconds: 3, sleep: true, lengthScale: 0.1, sanity: onTable(tableHeight) },
};
