import { expect, test } from 'vitest';
import { drawFrame } from './frames.js';
import { step, useSite } from './site.js';

const open = useSite();

async function openCar() {
  const opened = await open('car');
  await opened.page.evaluate(`Promise.all([import('/scenes/car.ts'), import('/circuit/circuit.ts')])
    .then((modules) => { window.example = Object.assign({}, ...modules); })`);
  return opened;
}

async function hold(page, keys, steps) {
  for (const key of keys) await page.keyboard.down(key);
  await step(page, steps);
  for (const key of keys) await page.keyboard.up(key);
  return page.evaluate(() => example.chassis.getVelocity());
}

/** Runs in the page, and drives by the keys alone. It aims at a point of the road ahead, and slows for the bends. */
function driveLap() {
  const { car, chassis, centreLine, pointAt } = example;
  const press = (code, isDown) => dispatchEvent(new KeyboardEvent(isDown ? 'keydown' : 'keyup', { code }));
  const length = centreLine.getLength();
  const lap = { seconds: 0, widest: 0, longestFlight: 0, leastUp: 1 };
  let [metres, flight] = [0, 0];
  for (; metres < length && lap.seconds < 60; lap.seconds += world.timestep) {
    const place = chassis.getPosition(pointAt(0)).setY(0);
    const ahead = (more) => pointAt((metres + more) / length).sub(place);
    while (ahead(0.5).length() < ahead(0).length()) metres += 0.5;
    const { x, y, z, w } = chassis.getQuaternion();
    const bearing = (more) => {
      const aim = ahead(more).applyQuaternion({ x: -x, y: -y, z: -z, w });
      return Math.atan2(aim.x, aim.z);
    };
    const wanted = Math.abs(bearing(30)) > 0.25 ? 15 : 24;
    press('KeyW', car.speed < wanted);
    press('KeyS', car.speed > wanted + 1);
    press('KeyA', bearing(10) > 0.03);
    press('KeyD', bearing(10) < -0.03);
    world.fixedStep();
    flight = car.wheels.some((wheel) => wheel.isGrounded) ? 0 : flight + world.timestep;
    lap.longestFlight = Math.max(lap.longestFlight, flight);
    lap.widest = Math.max(lap.widest, ahead(0).length());
    lap.leastUp = Math.min(lap.leastUp, 1 - 2 * (x * x + z * z));
  }
  return lap;
}

test('the keys drive the car, steer it and stop it', async () => {
  const { page, errors } = await openCar();
  expect((await hold(page, ['KeyW'], 120)).z).toBeGreaterThan(5);
  expect((await hold(page, ['KeyW', 'KeyA'], 90)).x).toBeGreaterThan(3);
  const { x, z } = await hold(page, ['Space'], 420);
  expect(Math.hypot(x, z)).toBeLessThan(0.1);
  expect(errors).toEqual([]);
});

test('the car laps the circuit, over the jump and through the crates, and stays upright on the road', async () => {
  const { page, errors } = await openCar();
  const lap = await page.evaluate(driveLap);
  expect(lap.seconds).toBeLessThan(40);
  expect(lap.widest).toBeLessThan(await page.evaluate(() => example.roadWidth / 2));
  expect(lap.longestFlight).toBeGreaterThan(0.4);
  expect(lap.leastUp).toBeGreaterThan(0.8);
  expect(errors).toEqual([]);
});

test('a car that is driven straight off the circuit stays on the ground and in view, and can be put back', async () => {
  const { page, errors } = await openCar();
  // This is about the land beyond the road. A car that runs over the props at full speed may or may not roll.
  await page.evaluate(() => {
    for (const body of [...world.bodies()]) if (body.type === 'dynamic' && body !== example.chassis) body.remove();
  });
  await hold(page, ['KeyW'], 1800);
  expect((await drawFrame(page)).vivid).toBeGreaterThan(0.001);
  const groundOf = () =>
    page.evaluate(() => example.car.wheels.map(({ ground }) => ground?.object?.name ?? ground?.type));
  expect(await groundOf()).toEqual(Array(4).fill('static'));
  expect(await page.evaluate(() => example.stage.camera.position.y)).toBeGreaterThan(1);

  await page.getByText('Back on the road').dispatchEvent('click');
  await hold(page, ['Space'], 120);
  expect(await groundOf()).toEqual(Array(4).fill('road'));
  expect(errors).toEqual([]);
});
