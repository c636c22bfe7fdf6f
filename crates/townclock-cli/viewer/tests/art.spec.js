import { symlinkSync } from "node:fs";
import path from "node:path";

import AxeBuilder from "@axe-core/playwright";

import { expect, test } from "./support/fixtures.js";
import { letterOf, png } from "./support/images.js";

const [ACROSS, DOWN, DIAGONALLY, TURNED_120] = [2 ** 31, 2 ** 30, 2 ** 29, 2 ** 28];
/** Tile 1 has four colours, tile 2 is white and tile 3 is black. */
const SHEET = png(["RGWWKK", "BYWWKK"]);
const tileset = (image = 'source="sheet.png"') =>
  `<tileset firstgid="1" name="sheet" tilewidth="16" tileheight="16"><image ${image}/></tileset>`;
const layer = (tiles, more = 'name="Ground"') => `<layer ${more}><data encoding="csv">${tiles}</data></layer>`;
const tmx = ([width, height], body, more = 'tilewidth="16" tileheight="16"') =>
  `<map width="${width}" height="${height}" ${more}>${body}</map>`;
const town = (rules = {}) => ({ format: 1, maps: [{ tiled: "map.tmx", ...rules }] });
/** Two pixels for each of a map whose cells have 16. */
const camera = { x: 2, y: 1, scale: 32 };

/** Shows a map, with the sheet beside it. */
async function show({ viewer, serve, write }, map, rules, view = { camera }) {
  write("town/sheet.png", SHEET);
  write("town/map.tmx", map);
  await viewer.open((await serve(town(rules))).url, view);
}

const letterAt = async (viewer, cell, pixels) => letterOf(await viewer.colourAt("ground", `map/${cell}`, pixels));

/** The colours of the four quarters about each location, row by row. */
function quarters(viewer, ...cells) {
  const corners = [-8, 8].flatMap((down) => [-8, 8].map((right) => [right, down]));
  const about = async (cell) => (await Promise.all(corners.map((pixels) => letterAt(viewer, cell, pixels)))).join("");
  return Promise.all(cells.map(about));
}

async function expectColour(viewer, cell, wanted) {
  const channels = (await viewer.colourAt("ground", `map/${cell}`)).match(/\d+/g);
  wanted.forEach((channel, index) => expect(Math.abs(channels[index] - channel), `${channels}`).toBeLessThan(3));
}

test("tiles are flipped and turned as in Tiled", async ({ viewer, serve, write }) => {
  const tiles = [0, ACROSS, DOWN, DIAGONALLY, DIAGONALLY + ACROSS].map((flips) => flips + 1);
  await show({ viewer, serve, write }, tmx([5, 1], tileset() + layer(tiles)));
  expect(await quarters(viewer, "0,0", "1,0", "2,0", "3,0", "4,0")).toEqual(["RGBY", "GRYB", "BYRG", "RBGY", "BRYG"]);
});

test("walls are see-through over the art, which can be switched off", async ({ page, viewer, serve, write }) => {
  const walls = layer([0, 3, 3], 'name="Walls" visible="0"');
  await show({ viewer, serve, write }, tmx([3, 1], tileset() + layer([2, 2, 3]) + walls), {
    blocked: { layers: "Walls" },
  });
  expect(await letterAt(viewer, "0,0")).toBe("W");
  await expectColour(viewer, "1,0", [252, 160, 183]);
  await expectColour(viewer, "2,0", [92, 0, 23]);
  await expect(page.locator("#art-notes")).toBeHidden();

  await viewer.button("Art").click();
  await expect(viewer.button("Art")).toHaveAttribute("aria-pressed", "false");
  expect(await viewer.colourAt("ground", "map/0,0")).toBe(await viewer.colour("floor"));
  expect(await viewer.colourAt("ground", "map/1,0")).toBe(await viewer.colour("wall"));
  write("town/sheet.png", png(["RGGGKK", "BYGGKK"]));
  await page.keyboard.press("a");
  expect(await letterAt(viewer, "0,0"), "the image is read anew").toBe("G");
});

test("a world that no editor made has no switch for art", async ({ viewer, millbrook }) => {
  await viewer.open(millbrook);
  await expect(viewer.button("Doors")).toBeVisible();
  await expect(viewer.button("Art")).toBeHidden();
});

test("layers and groups have their offsets, opacities and tints", async ({ viewer, serve, write }) => {
  const group = `<group offsetx="16" opacity="0.5">${layer([2, 0, 0, 0], 'offsetx="16" opacity="0.4"')}</group>`;
  const tinted = layer([0, 0, 0, 2], 'tintcolor="#ff8000"');
  await show({ viewer, serve, write }, tmx([4, 1], tileset() + layer([3, 3, 3, 3]) + group + tinted));
  expect([await letterAt(viewer, "0,0"), await letterAt(viewer, "1,0")]).toEqual(["K", "K"]);
  await expectColour(viewer, "2,0", [50, 50, 50]);
  await expectColour(viewer, "3,0", [250, 125, 0]);
});

test("a tileset in a folder has its margin, spacing, offset and clear colour", async ({ viewer, serve, write }) => {
  write("town/sets/gaps.png", png(["KKKKKKK", "KWWKWWK", "KWWKWWK", "KKKKKKK", "KWWKRGK", "KWWKMYK", "KKKKKKK"]));
  write(
    "town/sets/gaps.tsx",
    `<tileset tilewidth="16" tileheight="16" margin="8" spacing="8">
      <tileoffset x="16" y="0"/><image source="gaps.png" trans="ff00ff"/></tileset>`,
  );
  const body = '<tileset firstgid="5" source="sets/gaps.tsx"/>' + layer([8, 0]);
  await show({ viewer, serve, write }, tmx([2, 1], body, 'tilewidth="16" tileheight="16" backgroundcolor="#0000c8"'));
  expect(await quarters(viewer, "0,0", "1,0")).toEqual(["BBBB", "RGBY"]);
});

test("tile objects are sized, turned, sorted and taken from templates", async ({ viewer, serve, write }) => {
  write("town/sheet.tsx", tileset());
  write("town/white.tx", '<template><tileset firstgid="7" source="sheet.tsx"/><object gid="8"/></template>');
  const objects = `<objectgroup>
    <object gid="1" x="0" y="32" width="32" height="32"/> <object gid="3" x="0" y="16"/>
    <object gid="1" x="32" y="0" rotation="90"/> <object gid="${ACROSS + 1}" x="48" y="16"/>
    <object template="white.tx" x="32" y="32"/> <object gid="3" x="32" y="32" visible="0"/></objectgroup>`;
  await show({ viewer, serve, write }, tmx([4, 2], tileset() + objects));
  expect(await quarters(viewer, "0,0", "1,1", "2,0", "3,0", "2,1")).toEqual(["RRRR", "YYYY", "BRYG", "GRYB", "WWWW"]);
});

test("a map in JSON shows a collection of images and an image layer", async ({ viewer, serve, write }) => {
  write("town/tall.png", png(["RR", "RR", "GG", "GG"]));
  write("town/sky.png", png(["BY"], 16));
  const chunk = { x: -2, y: 0, width: 5, height: 2, data: [0, 0, 0, 0, 0, 0, 4, 0, 0, 0] };
  await show(
    { viewer, serve, write },
    {
      ...{ width: 9, height: 9, tilewidth: 16, tileheight: 16, infinite: true },
      tilesets: [{ firstgid: 1, tiles: [{ id: 3, image: "tall.png" }] }],
      layers: [
        { type: "imagelayer", image: "sky.png", offsetx: 16, repeatx: true },
        { type: "tilelayer", chunks: [chunk] },
      ],
    },
  );
  const cells = ["-2,0", "-1,0", "-1,1", "0,0", "1,0", "2,0"];
  expect((await Promise.all(cells.map((cell) => letterAt(viewer, cell)))).join("")).toBe("YRGYBY");
  expect(await viewer.colourAt("ground", "map/1,1")).toBe(await viewer.colour("floor"));
});

// With the steps from cell 0,0 to cells 1,0 and 0,1, in the map's pixels.
for (const [kind, attributes, steps] of [
  ["orthogonal", 'tilewidth="32" tileheight="16"', [32, 0, 0, 16]],
  ["isometric", 'tilewidth="64" tileheight="32"', [32, 16, -32, 16]],
  ["oblique", 'tilewidth="32" tileheight="32" skewx="16"', [32, 0, 16, 32]],
  ["staggered", 'tilewidth="64" tileheight="32" staggeraxis="y" staggerindex="even"', [64, 0, -32, 16]],
  [
    "hexagonal",
    'tilewidth="32" tileheight="32" hexsidelength="16" staggeraxis="x" staggerindex="odd"',
    [24, 16, 0, 32],
  ],
]) {
  test(`the cells and the art of a map that is ${kind} lie as in Tiled`, async ({ viewer, serve, write }) => {
    const [width, height] = attributes.match(/\d+/g);
    const skew = kind === "oblique" ? steps[2] : 0;
    // The tile is smaller than a cell, so its offset takes it to the middle.
    const centred = tileset().replace(
      "<image",
      `<tileoffset x="${(width - skew) / 2 - 8}" y="${8 - height / 2}"/><image`,
    );
    const map = tmx([2, 2], centred + layer([2, 3, 1, 0]), `orientation="${kind}" ${attributes}`);
    const scale = 2 * Math.sqrt(steps[0] * steps[3] - steps[1] * steps[2]);
    await show({ viewer, serve, write }, map, {}, { camera: { x: 0, y: 0, scale } });
    const drawn = [await viewer.step("map/0,0", "map/1,0"), await viewer.step("map/0,0", "map/0,1")];
    expect(drawn.flat()).toEqual(steps.map((pixels) => 2 * pixels));
    expect(await quarters(viewer, "0,0", "1,0", "0,1")).toEqual(["WWWW", "KKKK", "RGBY"]);
    await expect(await viewer.hoverMap("map/1,0")).toContainText("map/1,0");
  });
}

test("on a hexagonal map, two of a tile's flags turn it by 60 and 120 degrees", async ({ viewer, serve, write }) => {
  const attributes = 'orientation="hexagonal" tilewidth="16" tileheight="16" hexsidelength="8" staggeraxis="y"';
  const map = tmx([3, 1], tileset() + layer([1 + DIAGONALLY, 0, 1 + TURNED_120]), attributes);
  await show({ viewer, serve, write }, map);
  expect([await letterAt(viewer, "0,0", [10, 0]), await letterAt(viewer, "2,0", [10, 0])]).toEqual(["G", "R"]);
});

test("an LDtk level shows its tile layers and its auto layers", async ({ viewer, serve, write }) => {
  write("town/sheet.png", SHEET);
  const tile = (column, number, more) => ({ px: [16 * column, 0], src: [16 * number, 0], t: number, f: 0, ...more });
  const of = (__type, more) => ({ __identifier: __type, __type, __gridSize: 16, __tilesetDefUid: 1, ...more });
  const layerInstances = [
    of("Tiles", { visible: false, gridTiles: [tile(0, 2)] }),
    of("Tiles", { __opacity: 0.5, __pxTotalOffsetX: 16, gridTiles: [tile(1, 1, { a: 0.4 })] }),
    of("AutoLayer", { autoLayerTiles: [tile(0, 0), tile(1, 0, { f: 3 }), tile(2, 2)] }),
  ];
  const level = { identifier: "map", pxWid: 64, pxHei: 16, __bgColor: "#0000c8" };
  write("town/levels/map.ldtkl", { ...level, layerInstances });
  write("town/all.ldtk", {
    defaultGridSize: 16,
    defs: { tilesets: [{ uid: 1, relPath: "sheet.png", tileGridSize: 16 }] },
    levels: [
      { identifier: "other", pxWid: 16, pxHei: 16, worldX: 160, layerInstances: [] },
      { ...level, externalRelPath: "levels/map.ldtkl" },
    ],
  });
  await viewer.open((await serve({ format: 1, maps: [{ ldtk: "all.ldtk" }] })).url, { world: "map", camera });
  expect(await quarters(viewer, "0,0", "1,0", "3,0")).toEqual(["RGBY", "YBGR", "BBBB"]);
  await expectColour(viewer, "2,0", [50, 50, 50]);
});

test("a map that takes many frames to draw is whole in the end", async ({ viewer, serve, write }) => {
  const tiles = Array.from({ length: 400 * 400 }, (_, cell) => (cell % 400 < 200 ? 3 : 2));
  await show({ viewer, serve, write }, tmx([400, 400], tileset() + layer(tiles)), {}, {});
  const corners = await Promise.all(["9,9", "390,9", "9,390", "390,390"].map((cell) => letterAt(viewer, cell)));
  expect(corners).toEqual(["K", "W", "K", "W"]);
});

test("what cannot be shown is named, and the rest is drawn", async ({ page, viewer, serve, write }) => {
  write("town/secret.txt", "hunter2, and not an image");
  write("town/cut.png", SHEET.subarray(0, 40));
  const huge = Buffer.from(SHEET);
  for (const offset of [16, 20]) huge.writeUInt32BE(60_000, offset);
  write("town/huge.png", huge);
  const names = ["gone.png", "secret.txt", "cut.png", "huge.png", "."];
  const images = names.map((name) => `<imagelayer><image source="${name}"/></imagelayer>`).join("");
  const answer = page.waitForResponse((response) => !!response.request().postData()?.includes('"art"'));
  await show({ viewer, serve, write }, tmx([3, 1], tileset() + layer([2, 0, 9]) + images));
  expect(await letterAt(viewer, "0,0")).toBe("W");
  expect((await (await answer).body()).toString("latin1")).not.toContain("hunter2");
  const notes = page.locator("#art-notes");
  await notes.getByText("5 other causes").click();
  for (const cause of [
    /^Some of this map's art is not shown/,
    /there is no file \S*gone\.png/,
    /secret\.txt is not a PNG/,
    /cut\.png is damaged/,
    /over 134 million pixels/,
    /is not a file/,
    /the tileset sheet has no image for some/,
  ]) {
    await expect(notes).toContainText(cause);
  }
  expect((await new AxeBuilder({ page }).include("#stage").analyze()).violations).toEqual([]);
});

test("a map with none of its images is drawn plainly", async ({ page, viewer, serve, write }) => {
  const map = tmx([2, 1], tileset('source="gone.png"') + layer([0, 2]));
  await show({ viewer, serve, write }, map, { blocked: { layers: "Ground" } });
  await expect(page.locator("#art-notes")).toHaveText(/^This map's art is not shown: there is no file \S*gone\.png$/);
  expect(await viewer.colourAt("ground", "map/1,0")).toBe(await viewer.colour("wall"));
});

test("a map with no art says so", async ({ page, viewer, serve, write }) => {
  await show({ viewer, serve, write }, tmx([1, 1], tileset() + layer([2], 'visible="0"')));
  await expect(page.locator("#art-notes")).toContainText("it has no visible tiles or images");
});

test("a mod's map shows only the images in the mod's folder", async ({ page, viewer, serve, write }) => {
  const outside = write("outside.png", png(["KK", "KK"]));
  const folder = path.dirname(write("mod/mod.json", { id: "annex", maps: [{ tiled: "map.tmx" }] }));
  write("mod/sheet.png", SHEET);
  symlinkSync(outside, path.join(folder, "link.png"));
  const images = ["../outside.png", outside, "link.png"].map(
    (name) => `<imagelayer><image source="${name}"/></imagelayer>`,
  );
  write("mod/map.tmx", tmx([1, 1], tileset() + layer([2]) + images.join("")));
  await viewer.open((await serve({ format: 1 }, "--mod", folder)).url, { camera });
  expect(await letterAt(viewer, "0,0")).toBe("W");
  await expect(page.locator("#art-notes")).toContainText("outside.png is outside the mod's folder");
  await expect(page.locator("#art-notes")).toContainText("link.png is a link that leads outside the mod's folder");
});
