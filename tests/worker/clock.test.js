// The worker's clock, under timers that are never late.
import { beforeEach, expect, test, vi } from 'vitest';
import { createClock } from '../../packages/worker/src/inside/clock.ts';

beforeEach(() => {
  vi.useFakeTimers();
  return () => vi.useRealTimers();
});

function start(rate) {
  const counts = { steps: 0, stops: 0 };
  const run = (steps) => {
    counts.steps += steps;
  };
  const clock = createClock(1000 / rate, run, () => counts.stops++);
  clock.set(true);
  return { clock, counts };
}

test.each([60, 120, 1000])('it takes %i steps a second', (rate) => {
  const { clock, counts } = start(rate);
  for (let beat = 0; beat < 40; beat++) {
    vi.advanceTimersByTime(250);
    clock.set(true);
  }
  // The first step is taken at once.
  expect([10 * rate, 10 * rate + 1]).toContain(counts.steps);
  expect(counts.stops).toBe(0);
});

test('it says once that it has stopped, whether it is told to or is told nothing', () => {
  const [told, forgotten] = [start(60), start(60)];
  told.clock.set(false);
  vi.advanceTimersByTime(2000);
  for (const { clock, counts } of [told, forgotten]) {
    expect([clock.isRunning(), counts.stops]).toEqual([false, 1]);
    clock.set(false);
    expect(counts.stops).toBe(1);
  }
});
