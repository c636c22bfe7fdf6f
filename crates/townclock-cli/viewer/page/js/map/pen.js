// A canvas seen through a camera.

/** @import { Bounds, Camera, Flat } from "../types.js" */
import { colours, fontFamily } from "../theme.js";

/** Beyond this many, labels are a blur. */
const MOST_LABELS = 250;
/** @type {Map<string, number>} */
const widths = new Map();

export class Pen {
  /** @type {Camera} */
  camera = { x: 0, y: 0, scale: 1 };
  width = 0;
  height = 0;
  /** @type {Bounds[]} Where labels may not go. */
  #taken = [];
  /** @type {Bounds[]} Those of them that are markers. */
  #markers = [];
  /** @type {((box: Bounds) => boolean) | undefined} */
  #isKeptClear;
  #below;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Pen} [below] The layer under this one. Where no side is free, its labels are covered before its markers.
   */
  constructor(canvas, below) {
    this.#below = below;
    this.context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  }

  /**
   * Clears it for a new picture.
   * @param {Camera} camera
   * @param {Flat} size
   */
  begin(camera, [width, height]) {
    Object.assign(this, { camera, width, height });
    const { context } = this;
    const pixels = [width, height].map((side) => Math.max(1, Math.round(side * devicePixelRatio)));
    if (context.canvas.width !== pixels[0] || context.canvas.height !== pixels[1])
      [context.canvas.width, context.canvas.height] = pixels;
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.clearRect(0, 0, width, height);
    Object.assign(context, { lineJoin: "round", lineCap: "round", textAlign: "center", textBaseline: "middle" });
    [this.#taken, this.#markers, this.#isKeptClear] = [[], [], undefined];
  }

  /**
   * @param {Flat} point
   * @returns {Flat}
   */
  toScreen([x, y]) {
    const { camera } = this;
    return [(x - camera.x) * camera.scale + this.width / 2, (y - camera.y) * camera.scale + this.height / 2];
  }

  /**
   * @param {Flat} pixel
   * @returns {Flat}
   */
  toWorld([x, y]) {
    const { camera } = this;
    return [(x - this.width / 2) / camera.scale + camera.x, (y - this.height / 2) / camera.scale + camera.y];
  }

  /**
   * @param {Flat} pixel
   * @param {number} [margin]
   */
  sees([x, y], margin = 20) {
    return x > -margin && y > -margin && x < this.width + margin && y < this.height + margin;
  }

  /**
   * @param {Flat[][]} lines Each a list of points of the world.
   * @param {string} colour
   * @param {number} width
   * @param {number[]} [dashes]
   */
  stroke(lines, colour, width, dashes = []) {
    const { context } = this;
    context.beginPath();
    for (const line of lines)
      line.forEach((point, index) => context[index ? "lineTo" : "moveTo"](...this.toScreen(point)));
    Object.assign(context, { strokeStyle: colour, lineWidth: width }).setLineDash(dashes);
    context.stroke();
    context.setLineDash([]);
  }

  /**
   * @param {Flat[][]} polygons Each a list of points of the world.
   * @param {string} colour
   */
  fill(polygons, colour) {
    this.shape((context) => {
      for (const corners of polygons)
        corners.forEach((point, index) => context[index ? "lineTo" : "moveTo"](...this.toScreen(point)));
    }, colour);
  }

  /**
   * Fills and outlines the path that `trace` makes.
   * @param {(context: CanvasRenderingContext2D) => void} trace
   * @param {string | null} fill
   * @param {string} [outline]
   * @param {number} [width]
   */
  shape(trace, fill, outline, width = 1.5) {
    const { context } = this;
    context.beginPath();
    trace(context);
    if (fill) Object.assign(context, { fillStyle: fill }).fill();
    if (outline) Object.assign(context, { strokeStyle: outline, lineWidth: width }).stroke();
  }

  /**
   * @param {Flat} pixel
   * @param {number} radius
   * @param {string | null} fill
   * @param {string} [outline]
   * @param {number} [width]
   */
  disc([x, y], radius, fill, outline, width) {
    this.shape((context) => context.arc(x, y, radius, 0, 2 * Math.PI), fill, outline, width);
  }

  /**
   * @param {Flat} pixel
   * @param {number} reach
   */
  cross([x, y], reach) {
    const trace = (/** @type {CanvasRenderingContext2D} */ context) => {
      for (const side of [-reach, reach]) {
        context.moveTo(x - reach, y + side);
        context.lineTo(x + reach, y - side);
      }
    };
    this.shape(trace, null, colours.paper, 5.5);
    this.shape(trace, null, colours.bad, 2.5);
  }

  /**
   * An arrowhead part of the way along a line of the world.
   * @param {Flat} from
   * @param {Flat} to
   * @param {number} share
   * @param {string} colour
   */
  arrow(from, to, share, colour) {
    const [[x1, y1], [x2, y2]] = [this.toScreen(from), this.toScreen(to)];
    const [x, y, angle] = [x1 + (x2 - x1) * share, y1 + (y2 - y1) * share, Math.atan2(y2 - y1, x2 - x1)];
    this.shape((context) => {
      for (const turn of [0, 2.4, -2.4]) context.lineTo(x + 6 * Math.cos(angle + turn), y + 6 * Math.sin(angle + turn));
    }, colour);
  }

  /**
   * Lets `draw` use the world's coordinates on the canvas itself.
   * @param {(context: CanvasRenderingContext2D) => void} draw
   */
  inWorld(draw) {
    const { context, camera } = this;
    context.save();
    context.transform(camera.scale, 0, 0, camera.scale, ...this.toScreen([0, 0]));
    draw(context);
    context.restore();
  }

  /**
   * Lets `draw` use the coordinates of a small map within this one.
   * @param {(at: Flat) => Flat} space From those to this map's. It may only scale and move them.
   * @param {() => void} draw
   */
  through(space, draw) {
    const [{ camera }, [x, y]] = [this, space([0, 0])];
    const scale = space([1, 0])[0] - x;
    this.camera = { x: (camera.x - x) / scale, y: (camera.y - y) / scale, scale: camera.scale * scale };
    draw();
    this.camera = camera;
  }

  /**
   * Draws something faintly, if it is on a floor that is out of sight.
   * @param {number} offset As `floorOffset` gives it.
   * @param {() => void} draw
   */
  onFloor(offset, draw) {
    this.context.globalAlpha = offset ? 0.45 : 1;
    draw();
    this.context.globalAlpha = 1;
  }

  /**
   * Keeps labels off a marker.
   * @param {Flat} pixel
   * @param {number} reach
   */
  reserve([x, y], reach) {
    if (this.#taken.length >= MOST_LABELS) return;
    const box = { left: x - reach, top: y - reach, right: x + reach, bottom: y + reach };
    this.#taken.push(box);
    this.#markers.push(box);
  }

  /**
   * As `reserve`, for more things than a list could hold.
   * @param {(box: Bounds) => boolean} covers
   */
  keepLabelsOff(covers) {
    this.#isKeptClear = covers;
  }

  /**
   * Writes beside a marker, on the first side that is free. If none is, it writes nothing, unless it `insists`.
   * @param {string} whole
   * @param {Flat} pixel
   * @param {number} gap
   * @param {{colour?: string, plate?: string, weight?: number, sides?: string[], insists?: boolean}} [style]
   */
  label(
    whole,
    [x, y],
    gap,
    { colour = colours.ink, plate, weight = 500, sides = ["below", "above", "right", "left"], insists } = {},
  ) {
    if (this.#taken.length > 2 * MOST_LABELS) return false;
    const { context } = this;
    const text = whole.length > 36 ? `${whole.slice(0, 35)}…` : whole;
    context.font = `${weight} 11px ${fontFamily}`;
    const width = widths.get(weight + text) ?? context.measureText(text).width;
    widths.set(weight + text, width);
    const [across, down] = [width / 2 + (plate ? 5 : 2), plate ? 8 : 6];
    /** @type {Record<string, Flat>} */
    const centres = {
      on: [x, y],
      below: [x, y + gap + down],
      above: [x, y - gap - down],
      right: [x + gap + across, y],
      left: [x - gap - across, y],
    };
    const boxes = sides
      .map((side) => centres[side])
      .map(([middle, level]) => ({
        left: middle - across,
        top: level - down,
        right: middle + across,
        bottom: level + down,
      }));
    const isCutOff = (/** @type {Bounds} */ box) =>
      sides.length > 1 && (box.left < 0 || box.top < 0 || box.right > this.width || box.bottom > this.height);
    const inSight = boxes.filter((box) => !isCutOff(box));
    const free = inSight.filter((box) => !overlaps(box, this.#taken) && !this.#isKeptClear?.(box));
    const clearOf = (/** @type {Bounds[]} */ others) => free.find((one) => !overlaps(one, others));
    const box =
      (this.#below && (clearOf(this.#below.#taken) ?? clearOf(this.#below.#markers))) ??
      free[0] ??
      (insists && inSight[0]);
    if (!box) return false;
    this.#taken.push(box);
    const [middle, level] = [box.left + across, box.top + down];
    if (plate) this.shape(() => context.roundRect(box.left, box.top, 2 * across, 2 * down, 5), plate);
    else Object.assign(context, { strokeStyle: colours.void, lineWidth: 3.5 }).strokeText(text, middle, level);
    Object.assign(context, { fillStyle: colour }).fillText(text, middle, level + 0.5);
    return true;
  }
}

/**
 * @param {Bounds} box
 * @param {Bounds[]} others
 */
const overlaps = (box, others) =>
  others.some(
    (other) => box.left < other.right && other.left < box.right && box.top < other.bottom && other.top < box.bottom,
  );
