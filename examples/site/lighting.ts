import * as THREE from 'three';

const haze = new THREE.Color(0xf3dfcc);

/** A sky from warm sand below to blue above, for metals to reflect. Blurring it takes a renderer a while. */
export function createSky(): THREE.Texture {
  const canvas = Object.assign(document.createElement('canvas'), { width: 64, height: 32 });
  const context = canvas.getContext('2d') as CanvasRenderingContext2D;
  const gradient = context.createLinearGradient(0, 0, 0, canvas.height);
  gradient.addColorStop(0, '#c4d8ff');
  gradient.addColorStop(0.5, '#f4e6dc');
  gradient.addColorStop(1, '#8a6550');
  context.fillStyle = gradient;
  context.fillRect(0, 0, canvas.width, canvas.height);
  const sky = new THREE.CanvasTexture(canvas, THREE.EquirectangularReflectionMapping);
  sky.colorSpace = THREE.SRGBColorSpace;
  return sky;
}

/** Gives a scene its sky, ground and sun. Shadows fall within `radius` of the returned object, which may be moved. */
export function addLighting(scene: THREE.Scene, radius: number): THREE.Object3D {
  scene.background = haze;
  scene.fog = new THREE.Fog(haze, 2.2 * radius, 6 * radius);
  scene.add(new THREE.HemisphereLight(0xdce2f4, 0xcdb09a, 2.8));

  // Drawn first and without depth, so that it never flickers against a floor that lies at y = 0.
  const ground = new THREE.Mesh(
    new THREE.CircleGeometry(20 * radius).rotateX(-Math.PI / 2),
    new THREE.MeshStandardMaterial({ color: 0xecd3bb, depthWrite: false }),
  );
  ground.renderOrder = -1;
  ground.receiveShadow = true;

  const sun = new THREE.DirectionalLight(0xfff0dc, 2.3);
  sun.position.set(-1.1, 1.3, 0.6).multiplyScalar(radius);
  sun.castShadow = true;
  sun.shadow.mapSize.setScalar(2048);
  sun.shadow.normalBias = radius / 500;
  sun.shadow.radius = 2;
  Object.assign(sun.shadow.camera, { left: -radius, right: radius, top: radius, bottom: -radius, far: 4 * radius });

  const rig = new THREE.Group().add(ground, sun, sun.target);
  scene.add(rig);
  return rig;
}
