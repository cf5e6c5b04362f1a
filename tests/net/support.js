// A server and its clients in one process, joined by simulated links on which time and chance are the test's.
import { NetClient, NetServer } from '@engine/net';
import { box, createWorld, sphere } from '@engine/three';
import { BoxGeometry, Group, InstancedMesh, Mesh, Quaternion, Vector3 } from 'three';
import { onTestFinished } from 'vitest';
import { positionOf, quaternionOf, seeded } from '../physics/support.js';
import { addModel, models } from '../vehicles/support.js';

export * from '../physics/support.js';

export const timestep = 1 / 60;
export const perfect = { latency: 0, jitter: 0, loss: 0 };
/** 100 ms each way. The jitter is enough to reorder packets. */
export const rough = { latency: 0.1, jitter: 0.03, loss: 0.05 };

export const controls = {
  input: { x: [-1, 1], z: [-1, 1], jump: 'button' },
  apply(avatar, { x, z, jump }) {
    if ('throttle' in avatar) {
      Object.assign(avatar, { throttle: z, steering: 0.4 * x, brake: Number(jump) });
    } else if ('jump' in avatar) {
      const speed = 5 * (avatar.body.userData?.units ?? 1);
      avatar.setVelocity([speed * x, 0, speed * z]);
      if (jump) avatar.jump(speed);
    }
  },
};

/** One direction of a connection. */
export class Wire {
  /** Every packet that has been put on the wire. */
  sent = [];
  #flying = [];

  constructor(room, conditions, deliver) {
    Object.assign(this, { room, conditions, deliver });
  }

  send(packet) {
    const { latency, jitter, loss } = this.conditions;
    const { between } = this.room.random;
    this.sent.push(packet);
    if (between(0, 1) >= loss) this.#flying.push({ packet, due: this.room.time + latency + between(-jitter, jitter) });
  }

  flush() {
    const arrived = this.#flying.filter(({ due }) => due <= this.room.time).sort((a, b) => a.due - b.due);
    this.#flying = this.#flying.filter(({ due }) => due > this.room.time);
    for (const { packet } of arrived) this.deliver(packet);
  }
}

/** Makes a thing of the kind that `data` names, in the same way on either side. */
function make(world, data, position, { crates, scene } = {}) {
  const { kind, units = 1, size = 0.5 * units, mass = 5 } = data;
  const options = { position, mass, userData: data };
  const object = scene && kind !== 'crate' ? new Mesh(new BoxGeometry(size, size, size)) : undefined;
  if (kind === 'player' || kind === 'mesh') scene?.add(object);
  switch (kind) {
    case 'player':
      return world.addCharacter({ radius: 0.3 * units, height: 1.8 * units, position, object, userData: data });
    case 'car':
      return addModel(world, models.car, { at: new Vector3().copy(position).toArray(), body: { userData: data } });
    case 'ball':
      return world.addBody({ shape: sphere(size / 2), ...options });
    case 'platform':
      return world.addBody({ type: 'kinematic', shape: box(4, 0.2, 4), position, userData: data });
    case 'mesh':
      if (object) return world.add(object, { mass });
  }
  const shape = box(size, size, size);
  return crates ? crates.spawn({ shape, ...options }) : world.addBody({ shape, ...options });
}

async function levelWorld(options = {}) {
  const world = await createWorld(options);
  onTestFinished(() => world.dispose());
  const units = options.unitsPerMetre ?? 1;
  world.addBody({ type: 'static', shape: box(600 * units, units, 600 * units), position: [0, -units / 2, 0] });
  return world;
}

export const bodyOf = (actor) => actor.body ?? actor;
export const drawnOf = (actor) => bodyOf(actor).getDrawnPosition(new Vector3());

export class Room {
  time = 0;
  players = [];

  static async open({ seed = 1, world: worldOptions, ...options } = {}) {
    const world = await levelWorld(worldOptions);
    const server = new NetServer(world, { controls, send: (player, packet) => player.down.send(packet), ...options });
    return Object.assign(new Room(), { world, worldOptions, server, random: seeded(seed) });
  }

  /** Adds a thing on the server. */
  add(kind, position, data) {
    return make(this.world, { kind, ...data }, new Vector3(...position));
  }

  /** Adds a client, with an avatar that the server has made or with none. */
  async join(avatar, conditions = rough, options = {}) {
    const world = await levelWorld(this.worldOptions);
    const mesh = new InstancedMesh(new BoxGeometry(), undefined, 1);
    mesh.count = 0;
    const player = { world, mesh, scene: new Group(), crates: world.addInstances(mesh), made: new Map(), avatar };
    player.up = new Wire(this, conditions, (packet) => this.server.receive(player, packet));
    player.down = new Wire(this, conditions, (packet) => player.client.receive(packet));
    player.options = {
      controls,
      send: (packet) => player.up.send(packet),
      spawn({ id, data, position }) {
        player.made.set(id, make(world, data, position, player));
        return player.made.get(id);
      },
      ...options,
    };
    player.client = new NetClient(world, player.options);
    /** Returns the client's body for a thing of the server's. */
    player.copyOf = (actor) => {
      const copy = player.made.get(bodyOf(actor).id);
      return copy && !copy.isRemoved ? bodyOf(copy) : undefined;
    };
    // So that what is drawn falls between steps.
    world.update(this.random.between(0.1, 0.9) * timestep);
    this.players.push(player);
    this.server.join(player, avatar);
    return player;
  }

  /** Runs the server's steps, and one frame of each client for each. */
  run(seconds, afterFrame) {
    for (let left = Math.round(seconds / timestep); left > 0; left--) {
      this.time += timestep;
      for (const { up } of this.players) up.flush();
      this.world.fixedStep();
      for (const { down, world, isHidden } of this.players) {
        down.flush();
        if (!isHidden) world.update(timestep);
      }
      afterFrame?.();
    }
  }

  /** Runs until no body has moved by a tenth of a millimetre for a second, and so ends one second after rest. */
  runPastRest(afterFrame) {
    const metre = this.worldOptions?.unitsPerMetre ?? 1;
    const cornersOf = () => this.shared().flatMap((body) => corners(positionOf(body), quaternionOf(body), metre));
    let [last, stillFor] = [cornersOf(), 0];
    for (const end = this.time + 30; stillFor < 60; stillFor++) {
      if (this.time > end) throw new Error('The room did not come to rest.');
      this.run(timestep, afterFrame);
      const now = cornersOf();
      if (now.some((point, i) => point.distanceTo(last[i]) > 1e-4 * metre)) [last, stillFor] = [now, -1];
    }
  }

  shared() {
    return this.world.bodies().filter((body) => body.type !== 'static' && body.enabled);
  }

  /** The farthest that any client draws a point from where the server has it, in metres. A missing body is infinite. */
  disagreement() {
    const metre = this.worldOptions?.unitsPerMetre ?? 1;
    let worst = 0;
    for (const { copyOf } of this.players) {
      for (const body of this.shared()) {
        const copy = copyOf(body);
        if (!copy) return Infinity;
        const drawn = corners(drawnOf(copy), copy.getDrawnQuaternion(new Quaternion()), metre);
        for (const [i, point] of corners(positionOf(body), quaternionOf(body), metre).entries())
          worst = Math.max(worst, point.distanceTo(drawn[i]) / metre);
      }
    }
    return worst;
  }
}

/** Three points of a body, a metre from its origin, which show its turn as well as its place. */
const corners = (position, quaternion, metre) =>
  [0, 1, 2].map((axis) => new Vector3().setComponent(axis, metre).applyQuaternion(quaternion).add(position));

/** Returns the function to call in each frame, which has the drawn `moves` from one frame to the next. */
export function watch(actor, placeOf = drawnOf) {
  let last = placeOf(actor);
  const note = () => {
    const now = placeOf(actor);
    note.moves.push(now.clone().sub(last));
    last = now;
  };
  note.moves = [];
  /** The largest change of the move from one frame to the next. */
  note.worstJolt = () => Math.max(...note.moves.slice(1).map((move, i) => move.distanceTo(note.moves[i])));
  return note;
}

/** The lengths of the packets that a wire carries while `action` runs. */
export function lengthsDuring(wire, action) {
  const before = wire.sent.length;
  action();
  return wire.sent.slice(before).map(({ length }) => length);
}
