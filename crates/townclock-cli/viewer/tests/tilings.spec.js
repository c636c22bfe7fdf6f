import { expect, test } from "./support/fixtures.js";
import { at, cli } from "./support/programs.js";
import { commuter } from "./support/towns.js";

const ROWS = [".....", ".....", "..#..", ".....", "....."];
const field = (grid, places = {}) => ({
  format: 1,
  speed: 1,
  worlds: [{ id: "field", grid: { rows: ROWS, ...grid }, places }],
  npcs: [commuter("Ann", "field/0,0", "field/0,4")],
});
const camera = { x: 2, y: 1.5, scale: 40 };

// From cell 0,0 to cells 1,0 and 0,1 and 1,1, in pixels.
for (const [shape, layout, shifted, steps] of [
  ["hexagon", "odd", "rows", [40, 0, 20, 35, 60, 35]],
  ["hexagon", "even", "rows", [40, 0, -20, 35, 20, 35]],
  ["hexagon", "odd", "columns", [35, 20, 0, 40, 35, 60]],
  ["hexagon", "stairs_down", "columns", [35, 20, 0, 40, 35, 60]],
  ["hexagon", "stairs_right", "rows", [40, 0, 20, 35, 60, 35]],
  ["diamond", "even", "columns", [40, -20, 0, 40, 40, 20]],
  ["diamond", "diamond_right", "rows", [40, -20, 40, 20, 80, 0]],
  ["diamond", "diamond_down", "rows", [40, 20, -40, 20, 0, 40]],
]) {
  test(`${shape}s, ${layout}, in ${shifted}, are drawn and picked where they lie`, async ({ page, viewer, serve }) => {
    await viewer.open((await serve(field({ shape, layout, shifted }))).url, { camera });
    const drawn = await Promise.all(["1,0", "0,1", "1,1"].map((cell) => viewer.step("field/0,0", `field/${cell}`)));
    expect(drawn.flat()).toEqual(steps);
    // Near a tip, which lies outside the square about the cell's middle.
    const tip = shape === "diamond" ? [32, 0] : shifted === "rows" ? [0, 20] : [20, 0];
    const [x, y] = await viewer.pixelOf("field/2,2");
    expect(await viewer.colourAt("ground", "field/2,2", tip)).toBe(await viewer.colour("wall"));
    await page.mouse.move(x + tip[0], y + tip[1]);
    await expect(page.getByRole("tooltip")).toHaveText(/^field\/2,2\s*Nobody can walk here/);
    // In a corner of that square, which is a neighbour's.
    expect(await viewer.colourAt("ground", "field/2,2", [18, 18])).toBe(await viewer.colour("floor"));
    await page.mouse.move(x + 18, y + 18);
    await expect(page.getByRole("tooltip")).toContainText("Terrain cost 1");
  });
}

test("a walk down a staggered grid is straight, and heats only the cells that it enters", async ({ viewer, serve }) => {
  const { url, file } = await serve({
    ...field({ shape: "diamond", moves: 8 }),
    npcs: [commuter("Ann", "field/1,0", "field/1,4")],
  });
  await viewer.open(url, { time: at("09:00:30"), camera, heat: 1 });
  const ann = cli("where", file, "ann", "--at", "09:00:30");
  await viewer.expectPositions([ann]);
  expect(await viewer.step("field/1,0", `field/${ann.position}`)).toEqual([0, 14]);
  for (const [cell, walks] of Object.entries({ "1,2": 2, "0,3": 0, "1,3": 0, "1,4": 2, "0,2": 0 }))
    await expect(await viewer.hoverMap(`field/${cell}`)).toHaveText(`field/${cell}\nWalked ${walks} times`);
  expect(await viewer.colourAt("ground", "field/1,2", [25, 0])).not.toBe(await viewer.colour("floor"));
});

test("a straight run of hexagons heats each of them", async ({ viewer, serve }) => {
  const town = { ...field({ shape: "hexagon" }), npcs: [commuter("Ann", "field/0,1", "field/4,1")] };
  await viewer.open((await serve(town)).url, { time: at("03:00"), heat: 1 });
  for (const [cell, walks] of Object.entries({ "1,1": 2, "2,1": 2, "3,1": 2, "2,0": 0 }))
    await expect(await viewer.hoverMap(`field/${cell}`)).toHaveText(`field/${cell}\nWalked ${walks} times`);
});

test("a hexagon is blocked by a click, and a wall that comes has its shape", async ({ viewer, serve }) => {
  const town = { ...field({ shape: "hexagon" }), facts: { up: true } };
  town.worlds[0].walls = [{ box: [3, 3, 3, 3], when: { up: true } }];
  await viewer.open((await serve(town)).url, { tab: "whatif", camera });
  expect(await viewer.colourAt("ground", "field/3,3", [0, 20])).toBe(await viewer.colour("wall"));
  expect(await viewer.colourAt("ground", "field/3,3", [18, 18])).toBe(await viewer.colour("floor"));
  await viewer.button("Pick cells to block on the map").click();
  await viewer.clickMap("field/3,1");
  await expect(viewer.whatIfs).toHaveText([/block field\/3,1/]);
  expect(await viewer.colourAt("ground", "field/3,1")).toBe(await viewer.colour("bad"));
});

test("a large grid of hexagons is drawn from afar, and in the overview", async ({ viewer, serve }) => {
  const rows = Array.from({ length: 300 }, (_, y) => ".".repeat(200) + (y < 200 ? "#" : ".").repeat(100));
  await viewer.open((await serve(field({ shape: "hexagon", rows }))).url);
  const [floor, wall] = [await viewer.colour("floor"), await viewer.colour("wall")];
  const cells = ["205,195", "195,195", "205,205"];
  expect(await Promise.all(cells.map((cell) => viewer.colourAt("ground", `field/${cell}`)))).toEqual([
    wall,
    floor,
    floor,
  ]);
  await viewer.button("All worlds").click();
  expect(await viewer.colourAt("ground", "field", [35, 0])).toBe(wall);
  expect(await viewer.colourAt("ground", "field", [-35, 0])).toBe(floor);
});

test("a solid place stands out from its wall, and is walked to", async ({ viewer, serve }) => {
  const town = field({}, { stool: { at: [2, 2], solid: true } });
  await viewer.open((await serve({ ...town, npcs: [commuter("Ann", "field/0,0", "field/stool")] })).url, { camera });
  expect(await viewer.colourAt("ground", "field/stool", [7, -7])).toBe(await viewer.colour("floor"));
  expect(await viewer.colourAt("ground", "field/stool", [16, -16])).toBe(await viewer.colour("wall"));
  await expect(await viewer.hoverMap("field/stool")).toContainText("Solid");
  await viewer.setClock("10:00");
  await viewer.clickMap("field/stool");
  await expect(viewer.answer).toContainText("Ann is at field/stool");
});
