import { expect, test } from "./support/fixtures.js";
import { at, call, cli, whatIf } from "./support/programs.js";
import { commuter } from "./support/towns.js";

/** A mesh of rectangles, each as its left, top, right and bottom, and in 3D the heights of its left and right ends. */
function rectangles(...boxes) {
  const corners = ([left, top, right, bottom, ...heights]) =>
    [
      [left, heights[0], top],
      [right, heights[1], top],
      [right, heights[1], bottom],
      [left, heights[0], bottom],
    ].map((point) => point.filter((coordinate) => coordinate !== undefined));
  return { vertices: boxes.flatMap(corners), polygons: boxes.map((_, box) => [0, 1, 2, 3].map((at) => 4 * box + at)) };
}

/** A ring round a pond, and an island with a link to it. Ann's way by the north is the shorter. At noon the south floods. */
const park = () => ({
  format: 1,
  speed: 1,
  facts: { flood: false },
  worlds: [
    {
      id: "park",
      mesh: {
        ...rectangles([0, 0, 4, 8], [4, 0, 12, 2], [4, 6, 12, 8], [12, 0, 16, 8], [20, 0, 23, 8]),
        links: [{ from: [15, 7], to: [21, 7], one_way: true }],
      },
      places: { west: [1, 3], east: [15, 3], gate: [1, 7], bench: { at: [4.4, 4], solid: true } },
      walls: [{ box: [9, 6, 11, 8], when: { flood: true } }],
    },
    { id: "shed", kind: "interior", places: ["door"] },
  ],
  portals: [{ from: "park/gate", to: "shed/door" }],
  story: [{ id: "rain", when: { time: "12:00" }, set: { flood: true } }],
  npcs: [commuter("Ann", "park/west", "park/east")],
});

/** A hall with a ramp up to a loft, which lies over its north end. Lo stands right under Hi. */
const barn = () => ({
  format: 1,
  speed: 1,
  worlds: [
    {
      id: "barn",
      mesh: rectangles([0, 0, 10, 8, 0, 0], [10, 6, 16, 8, 0, 4], [16, 0, 18, 8, 4, 4], [4, -1, 16, 4, 4, 4]),
      places: { stall: [6, 0, 2], hay: [6, 4, 2], yard: [2, 0, 6] },
    },
  ],
  npcs: [commuter("Lo", "barn/stall", "barn/yard"), commuter("Hi", "barn/hay", "barn/17,4,1")],
});

test("a mesh has its ground, its outline, its doors and its people", async ({ viewer, serve }) => {
  const { url, file } = await serve(park());
  await viewer.open(url, { time: at("09:07"), npc: "ann" });
  const [floor, accent] = [await viewer.colour("floor"), await viewer.colour("accent")];
  expect(await viewer.colourAt("ground", "park/6,7")).toBe(floor);
  expect(await viewer.colourAt("ground", "park/8,4")).toBe("none");
  expect(await viewer.colourAt("ground", "park/12,7"), "where two polygons meet").toBe(floor);
  expect([floor, "none"], "the pond's edge").not.toContain(await viewer.colourAt("ground", "park/12,4"));
  expect(await viewer.colourAt("ground", "park/2,2.667"), "her route").toBe(accent);
  const ann = cli("where", file, "ann", "--at", "09:07");
  await viewer.expectPositions([ann]);
  await expect(await viewer.hoverMap(`park/${ann.position}`)).toContainText("Ann");
  await expect(await viewer.hoverMap("park/6.5,7.5")).toHaveText(/^park\/6\.[45]\d*,7\.[45]\d*$/);
  await expect(await viewer.hoverMap("park/8,4")).toBeHidden();
  await viewer.clickMap("park/gate");
  await expect(viewer.world).toHaveValue("shed");
});

test("a link has an arrow for each way that it leads", async ({ viewer, serve }) => {
  const arrows = async (town) => {
    await viewer.open((await serve(town)).url);
    const beside = [
      viewer.colourAt("ground", "park/16.8,7", [3, 2]),
      viewer.colourAt("ground", "park/19.2,7", [-3, 2]),
    ];
    return (await Promise.all(beside)).map((colour) => colour !== "none");
  };
  expect(await arrows(park())).toEqual([false, true]);
  await expect(await viewer.hoverMap("park/21,7")).toContainText(/Link, one way\s*From 15,7 to 21,7/);
  const town = park();
  town.worlds[0].mesh.links[0].one_way = false;
  expect(await arrows(town)).toEqual([true, true]);
});

test("a click blocks a polygon, and a click anywhere on it clears it", async ({ viewer, serve }) => {
  await viewer.open((await serve(park())).url, { time: at("09:07"), tab: "whatif" });
  const floor = await viewer.colour("floor");
  await viewer.button("Pick cells to block on the map").click();
  await viewer.clickMap("park/5,0.5");
  await expect(viewer.whatIfs).toHaveText([/block park\/[45]/]);
  expect((await viewer.positions()).ann.at[1]).toBe(6);
  expect(await viewer.colourAt("ground", "park/11.5,1.5")).not.toBe(floor);
  expect(await viewer.colourAt("ground", "park/13,1.5")).toBe(floor);
  await viewer.clickMap("park/11.5,1.5");
  await expect(viewer.whatIfs).toHaveCount(0);
  expect((await viewer.positions()).ann.at[1]).toBe(2);
});

test("an exported script fails without its blocked polygon", async ({ viewer, serve }) => {
  const { url, file } = await serve(park());
  await viewer.open(url, { tab: "whatif", changes: [whatIf({ op: "block", at: "park/5,0.5" })] });
  const script = await viewer.exportScript();
  expect(call(["run", file], script).status).toBe(0);
  expect(call(["run", file], script.replace(/^{"op":"block".*$/m, "")).stderr).toContain("expected");
});

test("a wall on a mesh covers its box while it stands", async ({ viewer, serve }) => {
  await viewer.open((await serve(park())).url, { time: at("11:00") });
  const colours = () => Promise.all(["park/10.5,7.5", "park/8.5,7"].map((point) => viewer.colourAt("ground", point)));
  const [floor, wall] = [await viewer.colour("floor"), await viewer.colour("wall")];
  expect(await colours()).toEqual([floor, floor]);
  await viewer.setClock("12:00");
  await expect.poll(colours).toEqual([wall, floor]);
});

test("a solid place beside a mesh stands on a block", async ({ viewer, serve }) => {
  await viewer.open((await serve(park())).url);
  expect(await viewer.colourAt("ground", "park/bench", [6, -6])).toBe(await viewer.colour("floor"));
  await expect(await viewer.hoverMap("park/bench")).toContainText("Solid");
});

test("the heat map of a flat mesh counts its lines", async ({ viewer, serve }) => {
  await viewer.noteTexts();
  await viewer.open((await serve(park())).url, { heat: 7 });
  expect((await viewer.texts("ground")).filter((text) => text === "14")).toHaveLength(3);
  const floor = await viewer.colour("floor");
  expect(await viewer.colourAt("ground", "park/1.9,2.7")).not.toBe(floor);
  expect(await viewer.colourAt("ground", "park/2,2")).toBe(floor);
});

test("floors are told apart, and either can be looked at and picked", async ({ page, viewer, serve }) => {
  await viewer.noteTexts();
  await viewer.open((await serve(barn())).url, { time: at("08:00"), tab: "whatif" });
  const [floor, upstairs] = [await viewer.colour("floor"), await viewer.colour("upstairs")];
  const colours = () => Promise.all(["1,0,1", "9,0,1", "14,4,1"].map((at) => viewer.colourAt("ground", `barn/${at}`)));
  expect(await colours()).toEqual([floor, upstairs, upstairs]);
  expect(await viewer.texts("map")).toEqual(["Lo ↓", "Hi"]);
  await expect(await viewer.hoverMap("barn/9,0,1")).toHaveText(/,4,.*Floor 2/s);

  await page.getByRole("combobox", { name: "Floor" }).selectOption("Floor 1");
  expect(await colours()).toEqual([floor, floor, "none"]);
  expect(await viewer.texts("map")).toEqual(["Lo", "Hi ↑"]);
  await viewer.button("Pick cells to block on the map").click();
  await viewer.clickMap("barn/stall");
  await expect(viewer.whatIfs).toHaveText([/block barn\/stall/]);
  await viewer.settle();
  await page.reload();
  await expect(page.getByRole("combobox", { name: "Floor" })).toHaveValue("0");
});

test("someone under a floor can be pointed at and selected", async ({ viewer, serve }) => {
  await viewer.open((await serve({ ...barn(), npcs: barn().npcs.slice(0, 1) })).url, { time: at("08:00") });
  await expect(await viewer.hoverMap("barn/stall")).toContainText(/Lo.*Floor 1/s);
  await viewer.clickMap("barn/stall");
  await expect(viewer.answer).toContainText("Lo is at barn/stall");
});

test("a mesh is in the overview, in either theme", async ({ page, viewer, serve }) => {
  await viewer.open((await serve(park())).url, { overview: true });
  await expect(page.getByRole("combobox", { name: "Floor" })).toBeHidden();
  // The card is 168 pixels wide. Its middle is over the east end of the pond.
  for (let themes = 0; themes < 2; themes++) {
    expect(await viewer.colourAt("ground", "park", [15, 10])).toBe(await viewer.colour("floor"));
    expect(await viewer.colourAt("ground", "park", [-20, 10])).toBe(await viewer.colour("paper"));
    await viewer.button("Switch between light and dark").click();
  }
});
