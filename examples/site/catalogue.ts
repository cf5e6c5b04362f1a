/** The examples, in the gallery's order. Each is a file in `scenes`, and the first is the front page. */
export const catalogue = [
  {
    name: 'demo',
    title: 'Courtyard',
    about:
      '5,000 instanced props pour into a glTF level. Click to push them, or drop a .glb on the page: its own physics plays.',
  },
  {
    name: 'stacking',
    title: 'Stacking',
    about: 'A pyramid, a tower and a column stand still and fall asleep. Click to knock them down.',
  },
  {
    name: 'tabletop',
    title: 'Tabletop',
    about: 'A block tower, coins, dominoes and pool, at real size and default settings. Drag anything.',
  },
  {
    name: 'terrain',
    title: 'Terrain',
    about: 'Barrels roll among cones on a heightfield, whose middle is raised and lowered under them. Click to push.',
  },
  {
    name: 'room',
    title: 'Concave props',
    about: 'Bowls hold fruit, chairs tuck under the table and rings land on a peg, all by convex parts. Click to push.',
  },
  {
    name: 'bullets',
    title: 'Bullets',
    about: 'Balls fly at 150 m/s. The red ones are bullets and hit the loose plates. The thin wall stops both kinds.',
  },
  {
    name: 'queries',
    title: 'Queries',
    about: '720 rays in one call, a blue ball swept until it touches, and a green bubble that finds what it overlaps.',
  },
  {
    name: 'sensors',
    title: 'Sensors',
    about: 'Three gates paint the balls that pass through them, and the dark one removes them.',
  },
  {
    name: 'character',
    title: 'Character',
    about: 'Walk with WASD or the arrows and jump with Space. Push the crates, and ride the lift up to the red beacon.',
  },
  {
    name: 'playground',
    title: 'Playground',
    about:
      'A belt tips crates into a pond. WASD walks, Space jumps up through the ledges, C drops, and G throws a grenade.',
  },
  {
    name: 'joints',
    title: 'Joints',
    about:
      'Ball, distance, hinge, slider, weld, generic and wheel. Drag anything; pull the pink sign hard to tear it off.',
  },
  {
    name: 'crane',
    title: 'Crane',
    about: 'Three tonnes swing on links of one kilogram, and two tonnes roll over a bridge of planks. Drag anything.',
  },
  {
    name: 'car',
    title: 'Car',
    about: 'A circuit with kerbs, a jump and props. Drive with WASD or the arrows; Space is the handbrake.',
  },
  {
    name: 'city',
    title: 'Ragdoll city',
    about: 'Ragdolls of 11 bodies are driven by a walk, among 3,700 sleeping crates. Drag a walker or a crate.',
  },
  {
    name: 'rewind',
    title: 'Rewind',
    about: 'Cannonballs bring a tower down. Rewind it, and it falls the same way again unless you click to push.',
  },
  {
    name: 'cloth',
    title: 'Cloth',
    about: 'A flag in the wind, a drape, a hammock and a rope. Click to throw the crate or swing the weight.',
  },
  {
    name: 'fluid',
    title: 'Fluid',
    about: 'A dam of 4,800 particles breaks. The wooden crates float, and the stone one sinks.',
  },
  { name: '2d', title: '2D', about: 'Axis locks keep every body in one plane. Click to push.' },
  {
    name: 'react',
    title: 'React',
    about:
      'Components for React Three Fiber: a paddle sweeps 300 instanced barrels round a tub. Click a crate to toss it.',
    hasJsx: true,
  },
  {
    name: 'parallel',
    title: 'Threads and worker',
    about: 'A paddle stirs 6,144 boxes. Choose where the physics runs, and compare what it leaves of each frame.',
  },
  {
    name: 'sleeping',
    title: '100,000 sleepers',
    about: 'Blue props are asleep and cost nothing. A ball ploughs through, and those it wakes turn red.',
  },
];

export type Example = (typeof catalogue)[number];

/** The name of an example's file in `scenes`. */
export function fileOf(name: string): string {
  return `${name}.${catalogue.some((example) => example.name === name && example.hasJsx) ? 'tsx' : 'ts'}`;
}

/** The example that a page's query names, or else the first. */
export function chosenExample(query: string): Example {
  const wanted = new URLSearchParams(query).get('example');
  return catalogue.find(({ name }) => name === wanted) ?? catalogue[0];
}
