// Small images for maps to show.

import { deflateSync } from "node:zlib";

/** Each colour that a test paints with has a letter. */
export const PALETTE = {
  R: [200, 0, 0],
  G: [0, 200, 0],
  B: [0, 0, 200],
  Y: [200, 200, 0],
  W: [250, 250, 250],
  K: [0, 0, 0],
  M: [255, 0, 255],
};

/** The letter of a colour as CSS writes it, or else that text. */
export const letterOf = (colour) =>
  Object.keys(PALETTE).find((letter) => colour === `rgb(${PALETTE[letter].join(", ")})`) ?? colour;

/** A PNG with a square of `side` pixels for each letter. A dot is transparent. */
export function png(rows, side = 8) {
  const pixel = (letter) => (letter === "." ? [0, 0, 0, 0] : [...PALETTE[letter], 255]);
  const line = (row) => [0, ...[...row].flatMap((letter) => Array(side).fill(pixel(letter)).flat())];
  const lines = rows.flatMap((row) => Array(side).fill(line(row)).flat());
  return Buffer.concat([
    Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
    chunk("IHDR", Buffer.concat([word(side * rows[0].length), word(side * rows.length), Buffer.of(8, 6, 0, 0, 0)])),
    chunk("IDAT", deflateSync(Buffer.from(lines))),
    chunk("IEND", Buffer.of()),
  ]);
}

const word = (number) => Buffer.of(number >>> 24, number >>> 16, number >>> 8, number);

function chunk(kind, data) {
  const body = Buffer.concat([Buffer.from(kind), data]);
  let check = ~0;
  for (const byte of body) {
    check ^= byte;
    for (let bit = 0; bit < 8; bit++) check = (check >>> 1) ^ (check & 1 ? 0xedb88320 : 0);
  }
  return Buffer.concat([word(data.length), body, word(~check)]);
}
