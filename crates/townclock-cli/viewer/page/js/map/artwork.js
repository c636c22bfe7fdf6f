// A map's own art, as the server packs it. It is drawn in patches, which are kept for as long as the zoom stays alike.

/** @import { ArtHeader, Flat } from "../types.js" */
/** @import { Pen } from "./pen.js" */

/** How many numbers each has. */
const [STAMP, SPRITE] = [12, 3];
/** The side of a patch, in its own pixels. */
const PATCH = 512;
/** That is 128 MiB. Those in sight are always kept. */
const MOST_PATCHES = 128;
/** A large map appears bit by bit, and the page stays alive meanwhile. */
const FRAME_MILLIS = 25;

/**
 * @param {ArrayBuffer} packed
 * @returns {Promise<Artwork>}
 */
export async function readArtwork(packed) {
  let offset = 0;
  const take = (/** @type {number} */ bytes) => packed.slice(offset, (offset += bytes));
  /** @type {ArtHeader} */
  const header = JSON.parse(new TextDecoder().decode(take(new DataView(take(4)).getUint32(0, true))));
  const [stamps, sprites] = [STAMP * header.stamps, SPRITE * header.sprites].map(
    (numbers) => new Float32Array(take(4 * numbers)),
  );
  // An image with no picture has too many pixels to be decoded.
  const used = new Set(header.pictures.map(({ image }) => image));
  /** @type {string[]} */
  const damaged = [];
  const decode = (/** @type {Blob} */ file, /** @type {string} */ path) =>
    createImageBitmap(file, { colorSpaceConversion: "none" }).catch(() => void damaged.push(`\`${path}\` is damaged`));
  const files = header.images.map(({ bytes }) => new Blob([take(bytes)]));
  const images = await Promise.all(
    header.images.map(({ path }, index) => (used.has(index) ? decode(files[index], path) : undefined)),
  );
  const pictures = header.pictures.map((picture) => coloured(images[picture.image], picture));
  return new Artwork({ ...header, notes: [...header.notes, ...damaged.sort()] }, pictures, stamps, sprites);
}

/**
 * @param {ImageBitmap | undefined} image
 * @param {ArtHeader["pictures"][number]} picture
 */
function coloured(image, { transparent, tint }) {
  if (!image || (!transparent && tint.every((channel) => channel === 255))) return image;
  const context = contextOf([image.width, image.height]);
  context.drawImage(image, 0, 0);
  const pixels = context.getImageData(0, 0, image.width, image.height);
  const [{ data }, [red, green, blue] = []] = [pixels, transparent ?? undefined];
  for (let at = 0; at < data.length; at += 4) {
    if (data[at] === red && data[at + 1] === green && data[at + 2] === blue) data[at + 3] = 0;
    for (let channel = 0; channel < 4; channel++) data[at + channel] *= tint[channel] / 255;
  }
  context.putImageData(pixels, 0, 0);
  return context.canvas.transferToImageBitmap();
}

/** @param {Flat} size */
const contextOf = (size) =>
  /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(...size).getContext("2d"));

export class Artwork {
  #origin;
  #unit;
  #pictures;
  #stamps;
  #sprites;
  /** For each stamp, the left, top, right and bottom of what it covers. */
  #boxes;
  /** The same for all the sprites together. */
  #extent = [Infinity, Infinity, -Infinity, -Infinity];
  /** @type {Map<string, {context?: OffscreenCanvasRenderingContext2D, done: number}>} The last used is last. */
  #patches = new Map();

  /**
   * @param {ArtHeader} header
   * @param {(ImageBitmap | undefined)[]} pictures
   * @param {Float32Array} stamps
   * @param {Float32Array} sprites
   */
  constructor({ origin, unit, background, notes }, pictures, stamps, sprites) {
    this.#origin = origin;
    this.#unit = unit;
    this.#pictures = pictures;
    this.#stamps = stamps;
    this.#sprites = sprites;
    this.background = background;
    this.notes = notes;
    this.isEmpty = !sprites.length || !pictures.some(Boolean);
    this.#boxes = Array.from({ length: stamps.length / STAMP }, (_, index) => {
      const [width, height, a, b, c, d, x, y] = stamps.subarray(STAMP * index + 4);
      const [across, down] = [
        [x, x + a * width, x + c * height, x + a * width + c * height],
        [y, y + b * width, y + d * height, y + b * width + d * height],
      ];
      return [Math.min(...across), Math.min(...down), Math.max(...across), Math.max(...down)];
    });
    for (let at = 0; at < sprites.length; at += SPRITE) {
      for (let axis = 0; axis < 2; axis++) {
        const [box, shift] = [this.#boxes[sprites[at]], sprites[at + 1 + axis]];
        this.#extent[axis] = Math.min(this.#extent[axis], box[axis] + shift);
        this.#extent[axis + 2] = Math.max(this.#extent[axis + 2], box[axis + 2] + shift);
      }
    }
  }

  /**
   * Says whether it had the time to draw all that is in sight.
   * @param {Pen} pen
   */
  draw(pen) {
    const zoom = (pen.camera.scale * devicePixelRatio) / this.#unit;
    const shrink = 2 ** Math.max(0, Math.floor(-Math.log2(zoom)));
    const side = PATCH * shrink;
    const [first, last] = [pen.toWorld([0, 0]), pen.toWorld([pen.width, pen.height])].map((corner, end) =>
      corner.map((flat, axis) => {
        const pixel = (end ? Math.min : Math.max)(flat * this.#unit + this.#origin[axis], this.#extent[2 * end + axis]);
        return Math.floor(pixel / side);
      }),
    );
    // Patches meet on whole pixels of the screen, or there would be seams.
    const onScreen = (/** @type {number} */ column, /** @type {number} */ row) =>
      pen
        .toScreen([(column * side - this.#origin[0]) / this.#unit, (row * side - this.#origin[1]) / this.#unit])
        .map((pixel) => Math.round(pixel * devicePixelRatio) / devicePixelRatio);
    const deadline = performance.now() + FRAME_MILLIS;
    let [isComplete, inSight] = [true, 0];
    pen.context.imageSmoothingEnabled = zoom < 2;
    for (let row = first[1]; row <= last[1]; row++) {
      for (let column = first[0]; column <= last[0]; column++, inSight++) {
        const { context, done } = this.#patch([column * side, row * side], shrink, deadline);
        const [[left, top], [right, bottom]] = [onScreen(column, row), onScreen(column + 1, row + 1)];
        if (context) pen.context.drawImage(context.canvas, left, top, right - left, bottom - top);
        isComplete &&= done === this.#sprites.length;
      }
    }
    for (const key of [...this.#patches.keys()].slice(0, -Math.max(MOST_PATCHES, inSight))) this.#patches.delete(key);
    return isComplete;
  }

  /**
   * Returns a patch, drawn as far as the time allows.
   * @param {Flat} corner In the art's pixels.
   * @param {number} shrink How many of those make one of the patch's.
   * @param {number} deadline
   */
  #patch([left, top], shrink, deadline) {
    const [key, side, sprites] = [`${left},${top},${shrink}`, PATCH * shrink, this.#sprites];
    const patch = this.#patches.get(key) ?? { context: undefined, done: 0 };
    this.#patches.delete(key);
    this.#patches.set(key, patch);
    while (patch.done < sprites.length && performance.now() < deadline) {
      const end = Math.min(patch.done + 1000 * SPRITE, sprites.length);
      for (let at = patch.done; at < end; at += SPRITE) {
        const [box, x, y] = [this.#boxes[sprites[at]], sprites[at + 1] - left, sprites[at + 2] - top];
        if (x + box[2] <= 0 || y + box[3] <= 0 || x + box[0] >= side || y + box[1] >= side) continue;
        this.#stamp((patch.context ??= contextOf([PATCH, PATCH])), sprites[at], [x, y], shrink);
      }
      patch.done = end;
    }
    return patch;
  }

  /**
   * @param {OffscreenCanvasRenderingContext2D} context
   * @param {number} index
   * @param {Flat} shift
   * @param {number} shrink
   */
  #stamp(context, index, shift, shrink) {
    const [picture, opacity, left, top, width, height, a, b, c, d, x, y] = this.#stamps.subarray(STAMP * index);
    const image = this.#pictures[picture];
    if (!image) return;
    context.globalAlpha = opacity;
    context.imageSmoothingEnabled = shrink > 1;
    context.setTransform(
      a / shrink,
      b / shrink,
      c / shrink,
      d / shrink,
      (x + shift[0]) / shrink,
      (y + shift[1]) / shrink,
    );
    context.drawImage(image, left, top, width, height, 0, 0, width, height);
  }
}
