// Plays a scene against the clock, in Node or in a page.

import { stepsPerSecond } from './scenes/parts.mjs';
import { elapsedMs, Stage, simulationFor } from './stage.mjs';

/** Wraps `frame` so that it adds each stage's milliseconds per simulated second to `stages`. */
function profiled(frame, world, seconds, stages) {
  world.profiling = true;
  return () => {
    frame();
    for (const [name, ms] of Object.entries(world.stats.stageMs)) stages[name] = (stages[name] ?? 0) + ms / seconds;
  };
}

export async function playScene(scene, engine, { profile } = {}) {
  const content = scene.content();
  const simulation = await simulationFor(engine, content, scene);
  const stage = new Stage(simulation, content, scene);
  const result = { terrainMs: stage.terrainMs, creationMs: stage.buildMs };

  const settleSteps = Math.round(scene.settle * stepsPerSecond);
  if (settleSteps > 0) {
    // Engines put off different parts of creation until the first step, so the sum is the fairer figure.
    result.readyMs = stage.buildMs + elapsedMs(stage.frame);
    elapsedMs(stage.frame, settleSteps - 1);
  }
  if (profile) result.stages = {};
  const frame = profile ? profiled(stage.frame, simulation.world, scene.seconds, result.stages) : stage.frame;
  result.secondMs = elapsedMs(frame, Math.round(scene.seconds * stepsPerSecond)) / scene.seconds;

  const outcome = stage.outcome();
  if (scene.reportsCreation) result.bytesPerBody = simulation.memoryBytes() / outcome.positions.length;
  return { ...result, sanity: scene.sanity(outcome) };
}
