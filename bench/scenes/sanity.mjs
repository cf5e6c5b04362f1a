// Figures that show whether the engines did the same job. Each takes the outcome of a run and gives a short text.

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

export const meanHeight = ({ positions }) => `y ${mean(positions.map(([, y]) => y)).toFixed(2)}`;

export const heightAndAwake = (outcome) => `${meanHeight(outcome)}, ${outcome.awakeCount} awake`;

const widestGap = ({ gaps }) => `gap ${(1000 * Math.max(...gaps)).toFixed(1)} mm`;

export const heightAndGap = (outcome) => `${meanHeight(outcome)}, ${widestGap(outcome)}`;

export const travelAndGap = (outcome) => `${meanTravel(outcome)}, ${outcome.awakeCount} awake, ${widestGap(outcome)}`;

export function meanTravel({ positions, starts }) {
  const distances = starts.map((start, i) => Math.hypot(...start.map((x, axis) => x - positions[i][axis])));
  return `moved ${mean(distances).toFixed(1)}`;
}

/** A body counts as lost once its centre is a metre under the floor, whose height is `floorAt(x, z)`. */
export const heightAndLost = (floorAt) => (outcome) => {
  const kept = outcome.positions.filter(([x, y, z]) => y > floorAt(x, z) - 1);
  return `${meanHeight({ positions: kept })}, ${outcome.positions.length - kept.length} lost`;
};

export function rayHits({ distances }) {
  const hits = distances.filter(Number.isFinite);
  return `${hits.length} hits at ${mean(hits).toFixed(1)}`;
}

export const overlapCount = ({ distances: counts }) => `${counts.reduce((sum, count) => sum + count)} overlaps`;
