import type { Body, Vehicle, VehicleOptions } from '@engine/three';
import { Matrix4, type Object3D, Vector3 } from 'three';
import { isSame, type Options, pick } from '../props/compare.ts';
import { invalid } from '../props/errors.ts';
import { readVector } from '../props/placement.ts';
import { DependentBinding, poseOf, unwrapped } from './dependent.ts';

const controlKeys = ['throttle', 'brake', 'handbrake', 'steering'] as const;
const isControlKey = (key: string): boolean => (controlKeys as readonly string[]).includes(key);

export class VehicleBinding extends DependentBinding<Vehicle<Body>> {
  /** The chassis, and the inverse of its pose when it first got wheels. The props are in world space as it was then. */
  #origin: { body: Body; inverse: Matrix4 } | undefined;
  /** The wheels' objects, and their transforms before the engine first steered and rolled them. */
  #wheelObjects = new Map<Object3D, Matrix4>();
  #objects: unknown[] = [];

  protected override get emitter(): Body | undefined {
    return this.#origin?.body.isRemoved ? undefined : this.#origin?.body;
  }

  protected reconcile(options: Options, changed: readonly string[]): boolean {
    const { wheels } = options;
    if (!Array.isArray(wheels)) throw invalid(this.call, 'wheels', 'an array', wheels);
    const body = this.resolve(options, 'body');
    const objects = wheels.map((wheel) =>
      wheel?.object === undefined ? undefined : (unwrapped(wheel.object) ?? null),
    );
    // The defaults follow from the chassis's mass, which it lacks until its meshes have loaded.
    if (body?.type !== 'dynamic' || body.colliders.length === 0 || objects.includes(null)) {
      return this.wait();
    }

    const old = this.value;
    const isCurrent = body === this.#origin?.body && isSame(objects, this.#objects);
    if (old && isCurrent && changed.every((key) => isControlKey(key) || key === 'body')) {
      const keys = old.isRemoved ? [] : changed.filter(isControlKey);
      for (const key of keys) Reflect.set(old, key, options[key] ?? 0);
      return keys.length > 0;
    }
    const kept = old && !old.isRemoved ? controlKeys.map((key) => [key, changed.includes(key) ? 0 : old[key]]) : [];
    this.destroy();
    this.#objects = objects;
    this.value = Object.assign(this.#create(body, options), Object.fromEntries(kept), pick(options, isControlKey));
    return true;
  }

  protected remove(vehicle: Vehicle<Body>): void {
    vehicle.remove();
    for (const [object, matrix] of this.#wheelObjects)
      matrix.decompose(object.position, object.quaternion, object.scale);
    this.#wheelObjects.clear();
  }

  #create(body: Body, options: Options): Vehicle<Body> {
    const isNewChassis = body !== this.#origin?.body;
    if (!this.#origin || isNewChassis) this.#origin = { body, inverse: poseOf(body).invert() };
    const travel = poseOf(body).multiply(this.#origin.inverse);
    const read = (name: string, value: unknown) =>
      value === undefined ? undefined : readVector(this.call, name, value, new Vector3());
    const wheels = (options.wheels as Options[]).map((wheel, i) => ({
      ...wheel,
      position: read(`wheels[${i}].position`, wheel?.position)?.applyMatrix4(travel),
      object: this.#objects[i],
    }));
    const [forward, up] = ['forward', 'up'].map((key) => read(key, options[key])?.transformDirection(travel));
    const rest = pick(options, (key) => !isControlKey(key));
    const vehicle = this.stage.world.addVehicle({ ...rest, body, wheels, forward, up } as unknown as VehicleOptions);
    for (const object of this.#objects as (Object3D | undefined)[]) {
      // An object that is not on the chassis has been left behind by now, and has no transform to go back to.
      object?.traverseAncestors((ancestor) => {
        if (ancestor !== body.object) return;
        this.#wheelObjects.set(object, new Matrix4().compose(object.position, object.quaternion, object.scale));
      });
    }
    return vehicle;
  }
}
