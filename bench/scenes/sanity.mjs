// Figures that show whether the engines did the same job. Each takes the outcome of a run and gives a short text.

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

export const meanHeight = ({ positions }) => `y ${mean(positions.map(([, y]) => y)).toFixed(2)}`;

export const heightAndAwake = (outcome) => `${meanHeight(outcome)}, ${outcome.awakeCount} awake`;

const widestGap = ({ gaps }) => `gap ${(1000 * Math.max(...gaps)).toFixed(1)} mm`;

export const heightAndGap = (outcome) => `${meanHeight(outcome)}, ${widestGap(outcome)}`;

export const travelAndGap = (outcome) => `${meanTravel(outcome)}, ${outcome.awakeCount} awake, ${widestGap(outcome)}`;

const travels = ({ positions, starts }) =>
  starts.map((start, i) => Math.hypot(...start.map((x, axis) => x - positions[i][axis])));

export const meanTravel = (outcome) => `moved ${mean(travels(outcome)).toFixed(1)}`;

/** A body counts as lost once its centre is a metre under the floor, whose height is `floorAt(x, z)`. */
export const heightAndLost = (floorAt) => (outcome) => {
  const kept = outcome.positions.filter(([x, y, z]) => y > floorAt(x, z) - 1);
  return `${meanHeight({ positions: kept })}, ${outcome.positions.length - kept.length} lost`;
};

export const lostAndGap = (floorAt) => (outcome) => `${heightAndLost(floorAt)(outcome)}, ${widestGap(outcome)}`;

/** A body still stands if it is within 10 cm of where it began. */
export function standingAndLost(outcome) {
  const standing = travels(outcome).filter((distance) => distance < 0.1);
  return `${heightAndLost(() => 0)(outcome)}, ${standing.length} standing`;
}

/** The mean height over a table's top, of the bodies that have not fallen through it or off it. */
export const onTable = (top) => (outcome) => {
  const heights = outcome.positions.map(([, y]) => y - top).filter((height) => height > -0.01);
  return `y ${(1000 * mean(heights)).toFixed(1)} mm, ${outcome.positions.length - heights.length} lost`;
};

export function rayHits({ distances }) {
  const hits = distances.filter(Number.isFinite);
  return `${hits.length} hits at ${mean(hits).toFixed(1)}`;
}

export const overlapCount = ({ distances: counts }) => `${counts.reduce((sum, count) => sum + count)} overlaps`;
