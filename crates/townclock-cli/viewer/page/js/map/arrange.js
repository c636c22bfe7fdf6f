// Where each world goes in the overview. Worlds do not line up with each other, so only their doors decide.

/** @import { Flat } from "../types.js" */

/** With more worlds than this, they stay on their rings. */
const MOST_RELAXED = 300;
const ROUNDS = 120;

/**
 * Centres for boxes of side 1, none overlapping, with neighbours near each other. It is wider than it is tall.
 * @param {number[][]} neighbours By index.
 * @param {number} root
 * @returns {Flat[]}
 */
export function arrange(neighbours, root) {
  const points = onRings(neighbours, root);
  if (points.length > MOST_RELAXED) return points;
  relax(points, neighbours);
  turnLengthwise(points);
  for (let round = 0; round < ROUNDS; round++) {
    pushOffLinks(points, neighbours);
    pushApart(points);
  }
  for (let round = 0; round < 4 * ROUNDS && pushApart(points); round++);
  return points;
}

/**
 * Each world's number of doors from `start`, in the order reached.
 * @param {number[][]} neighbours
 * @param {number} start
 */
function hopsFrom(neighbours, start) {
  const hops = new Map([[start, 0]]);
  for (const [world, count] of hops)
    for (const next of neighbours[world]) if (!hops.has(next)) hops.set(next, count + 1);
  return hops;
}

/**
 * @param {number[][]} neighbours
 * @param {number} root
 */
function onRings(neighbours, root) {
  /** @type {Flat[]} */
  const points = [];
  let order = 0;
  for (const world of new Set([...hopsFrom(neighbours, root).keys(), ...neighbours.keys()])) {
    // A sunflower's spiral, which leaves the same room to each.
    const [reach, angle] = [order && 1.05 * Math.sqrt(order + 1.5), 2.399963 * order++];
    points[world] = [reach * Math.cos(angle), reach * Math.sin(angle)];
  }
  return points;
}

/**
 * Stress majorisation: moves each world to where its distances best match its numbers of doors to the others.
 * @param {Flat[]} points
 * @param {number[][]} neighbours
 */
function relax(points, neighbours) {
  const hops = points.map((_, world) => hopsFrom(neighbours, world));
  const apart = Math.max(2, ...hops.map((own) => Math.max(...own.values()) * 0.7));
  for (let round = 0; round < ROUNDS; round++) {
    points.forEach((point, world) => {
      let [x, y, total] = [0, 0, 0];
      points.forEach((other, index) => {
        if (index === world) return;
        const wanted = 1.45 * (hops[world].get(index) ?? apart);
        const [weight, segment] = [wanted ** -2, wanted / (Math.hypot(point[0] - other[0], point[1] - other[1]) || 1)];
        x += weight * (other[0] + (point[0] - other[0]) * segment);
        y += weight * (other[1] + (point[1] - other[1]) * segment);
        total += weight;
      });
      if (total) points[world] = [x / total, y / total];
    });
  }
}

/** @param {Flat[]} points */
function turnLengthwise(points) {
  const mean = (/** @type {(point: Flat) => number} */ measure) =>
    points.reduce((sum, point) => sum + measure(point), 0) / points.length;
  const [left, top] = [mean(([x]) => x), mean(([, y]) => y)];
  const angle =
    Math.atan2(
      2 * mean(([x, y]) => (x - left) * (y - top)),
      mean(([x, y]) => (x - left) ** 2 - (y - top) ** 2),
    ) / 2;
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  points.forEach(([x, y], index) => (points[index] = [1.25 * (x * cos + y * sin), 0.85 * (y * cos - x * sin)]));
}

/**
 * A link that passes behind a third world would seem to lead there.
 * @param {Flat[]} points
 * @param {number[][]} neighbours
 */
function pushOffLinks(points, neighbours) {
  const links = neighbours.flatMap((own, index) =>
    own.filter((other) => other > index).map((other) => [points[index], points[other]]),
  );
  for (const [from, to] of links) {
    const [right, down] = [to[0] - from[0], to[1] - from[1]];
    const length = Math.hypot(right, down) || 1;
    const clearance = (0.6 * (Math.abs(right) + Math.abs(down))) / length;
    for (const point of points) {
      const along = ((point[0] - from[0]) * right + (point[1] - from[1]) * down) / length ** 2;
      const aside = ((point[1] - from[1]) * right - (point[0] - from[0]) * down) / length;
      if (point === from || point === to || along <= 0 || along >= 1 || Math.abs(aside) >= clearance) continue;
      const push = (0.3 * (Math.sign(aside) || 1) * (clearance - Math.abs(aside))) / length;
      point[0] -= down * push;
      point[1] += right * push;
    }
  }
}

/**
 * Returns whether any two overlapped.
 * @param {Flat[]} points
 */
function pushApart(points) {
  let moved = false;
  points.forEach((point, index) => {
    for (const other of points.slice(index + 1)) {
      const gaps = [0, 1].map((axis) => point[axis] - other[axis]);
      const axis = Math.abs(gaps[0]) > Math.abs(gaps[1]) ? 0 : 1;
      const overlap = 1.12 - Math.abs(gaps[axis]);
      if (overlap < 0.01) continue;
      const push = (Math.sign(gaps[axis]) || 1) * overlap * 0.5;
      point[axis] += push;
      other[axis] -= push;
      moved = true;
    }
  });
  return moved;
}
