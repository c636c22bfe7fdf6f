// The shape of each source, as css/theme.css has them.

/** @import { Flat } from "../types.js" */
import { memo } from "../dom.js";
import { colours } from "../theme.js";
import { SOURCES } from "../words.js";
import { Pen } from "./pen.js";

/** @type {Record<string, {corners: number, turn: number, reach: number[]} | undefined>} The rest are round. */
const POLYGONS = {
  story: { corners: 10, turn: 0, reach: [1.5, 0.7] },
  quest: { corners: 4, turn: 0, reach: [1.3] },
  calendar: { corners: 3, turn: 0, reach: [1.4] },
  work: { corners: 4, turn: Math.PI / 4, reach: [1.25] },
};
const STAMP_SIDE = 8;

/**
 * @param {Pen} pen
 * @param {string} source
 * @param {Flat} pixel
 * @param {number} radius
 */
export function drawGlyph(pen, source, [x, y], radius) {
  const [polygon, edge] = [POLYGONS[source], Math.min(1.5, radius / 4)];
  if (source === "gap") return pen.disc([x, y], radius - edge, colours.paper, colours.gap, 1.7 * edge);
  if (!polygon) return pen.disc([x, y], radius, colours[source], colours.paper, edge);
  pen.shape(
    (context) => {
      for (let corner = 0; corner < polygon.corners; corner++) {
        const [angle, reach] = [
          polygon.turn + (2 * Math.PI * corner) / polygon.corners,
          radius * polygon.reach[corner % polygon.reach.length],
        ];
        context.lineTo(x + reach * Math.sin(angle), y - reach * Math.cos(angle));
      }
      context.closePath();
    },
    colours[source],
    colours.paper,
    edge,
  );
}

/** For each source, the offsets and values of the pixels of a small glyph. */
const stampsFor = memo((/** @type {object} */ _theme, /** @type {number} */ _ratio, /** @type {number} */ stride) => {
  return new Map(
    [...SOURCES, "gap"].map((source) => {
      const pen = new Pen(document.createElement("canvas"));
      pen.begin(pen.camera, [STAMP_SIDE, STAMP_SIDE]);
      drawGlyph(pen, source, [STAMP_SIDE / 2, STAMP_SIDE / 2], 2.8);
      const side = pen.context.canvas.width;
      const pixels = new Uint32Array(pen.context.getImageData(0, 0, side, side).data.buffer);
      const solid = [...pixels.keys()].filter((index) => pixels[index] >>> 24 > 100);
      const offsets = Int32Array.from(solid, (index) => Math.floor(index / side) * stride + (index % side));
      return [source, { offsets, values: Uint32Array.from(solid, (index) => pixels[index] | 0xff000000) }];
    }),
  );
});

const sheetFor = memo((/** @type {number} */ width, /** @type {number} */ height) => new ImageData(width, height));

/**
 * Draws thousands at once, pixel by pixel: a path for each would take several frames. It covers all drawn before.
 * @param {Pen} pen
 * @param {{x: number, y: number, source: string}[]} crowd
 */
export function stampCrowd(pen, crowd) {
  const { width, height } = pen.context.canvas;
  const [sheet, stamps, ratio] = [
    sheetFor(width, height),
    stampsFor(colours, devicePixelRatio, width),
    devicePixelRatio,
  ];
  const [pixels, side] = [new Uint32Array(sheet.data.buffer).fill(0), Math.ceil(STAMP_SIDE * ratio)];
  for (const { x, y, source } of crowd) {
    const left = Math.round(x * ratio - side / 2);
    const corner = Math.round(y * ratio - side / 2) * width + left;
    const stamp = stamps.get(source);
    if (!stamp || left < 0 || left + side > width) continue;
    for (let index = 0; index < stamp.offsets.length; index++)
      pixels[corner + stamp.offsets[index]] = stamp.values[index];
  }
  pen.context.putImageData(sheet, 0, 0);
}
