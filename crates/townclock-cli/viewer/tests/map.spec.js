import { expect, test } from "./support/fixtures.js";
import { MILLBROOK, at, cli } from "./support/programs.js";
import { cave, city, ferry } from "./support/towns.js";

test("two clicks answer why someone is there, as the library does", async ({ page, viewer, millbrook }) => {
  await viewer.open(millbrook);
  await page.getByRole("slider", { name: "Time of day" }).click();
  await expect(viewer.clock).toHaveValue(/^1[12]:/);
  await viewer.settle();
  const time = await viewer.clock.inputValue();
  const { position } = cli("where", MILLBROOK, "anselm", "--at", time);
  expect(await viewer.colourAt("map", `town/${position}`)).not.toBe("none");
  await viewer.clickMap(`town/${position}`);

  const why = cli("why", MILLBROOK, "anselm", "--at", time);
  await expect(viewer.answer).toContainText(why.summary.replaceAll("`", ""));
  await expect(viewer.answer).toContainText(/npcs\/anselm\.json:\d+|routines\.json:\d+/);
  await expect(viewer.panel.locator(".slot-name")).toHaveText(["story", "quest", "calendar", "work", "routine"]);
  await expect(viewer.panel.locator(".contender.won")).toHaveCount(1);
});

test("walls and people are painted where they are", async ({ viewer, serve }) => {
  await viewer.open((await serve(ferry())).url, { time: at("04:00") });
  expect(await viewer.colourAt("ground", "bank/10,1")).toBe(await viewer.colour("wall"));
  expect(await viewer.colourAt("ground", "bank/15,0")).toBe(await viewer.colour("floor"));
  expect(await viewer.colourAt("map", "bank/mill")).toBe(await viewer.colour("work"));
  expect(await viewer.colourAt("map", "bank/barn")).toBe("none");
});

test("the map pans, zooms about the pointer, and fits again", async ({ page, viewer, millbrook }) => {
  await viewer.open(millbrook);
  const sight = async () => [await viewer.pixelOf("town/10,35"), await viewer.pixelOf("town/20,35")].flat();
  const fitted = await sight();
  const [x, y] = fitted.map(Math.round);
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + 60, y - 40, { steps: 3 });
  await page.mouse.up();
  const panned = await sight();
  expect([panned[0] - fitted[0], panned[1] - fitted[1]].map(Math.round)).toEqual([60, -40]);

  await page.mouse.wheel(0, -350);
  await expect.poll(async () => (await sight())[2] - panned[0]).toBeGreaterThan(1.9 * (fitted[2] - fitted[0]));
  expect(Math.abs((await sight())[0] - panned[0])).toBeLessThan(2);
  await viewer.button("Fit the map").click();
  expect(await sight()).toEqual(fitted);
});

test("a click on a door goes through it, and Back returns", async ({ page, viewer, millbrook }) => {
  await viewer.open(millbrook, { time: at("10:00") });
  await expect(await viewer.hoverMap("town/mine_door")).toContainText("Door to mine");
  await viewer.clickMap("town/mine_door");
  await expect(viewer.world).toHaveValue("mine");
  expect(await viewer.colourAt("map", "mine/face")).toBe(await viewer.colour("work"));
  await viewer.clickMap("mine/face");
  await expect(viewer.answer).toContainText("Bram Alder is at mine/face");
  await page.goBack();
  await page.goBack();
  await expect(viewer.world).toHaveValue("town");
});

test("the map follows an NPC from a grid to a mesh, until it is dragged", async ({ page, viewer, millbrook }) => {
  await viewer.open(millbrook, { time: at("05:00") });
  await viewer.lane("bram").getByText("Bram Alder").click();
  await expect(viewer.world).toHaveValue("cottage");
  for (const [time, world] of [
    ["07:40", "town"],
    ["10:00", "mine"],
  ]) {
    await viewer.setClock(time);
    await expect(viewer.world).toHaveValue(world);
  }
  await page.locator("#map").dragTo(page.locator("#zoom-in"));
  await expect(viewer.button("Follow")).toHaveAttribute("aria-pressed", "false");
  await viewer.setClock("07:40");
  await expect(viewer.world).toHaveValue("mine");
});

test("while she is followed, each zoom is taken, is about her, and lasts through a small room", async ({
  page,
  viewer,
  millbrook,
}) => {
  await viewer.open(millbrook, { time: at("07:40"), npc: "bram", follow: true });
  const scale = async () => (await viewer.pixelOf("town/1,0"))[0] - (await viewer.pixelOf("town/0,0"))[0];
  const fitted = await scale();
  await viewer.button("Zoom out").click();
  expect(await scale()).toBeCloseTo(fitted / 1.5);
  await viewer.button("Fit the map").click();

  const her = `town/${(await viewer.positions()).bram.at.slice(0, 2)}`;
  const map = await page.locator("#map").boundingBox();
  await page.mouse.move(map.x + 20, map.y + 20);
  await page.mouse.wheel(0, -350);
  await expect.poll(scale).toBeGreaterThan(2 * fitted);
  const before = await viewer.pixelOf(her);
  await page.mouse.wheel(0, -100);
  await expect.poll(scale).toBeGreaterThan(2.4 * fitted);
  expect(await viewer.pixelOf(her)).toEqual(before.map((coordinate) => expect.closeTo(coordinate)));

  const zoomed = await scale();
  await viewer.setClock("05:00");
  await expect(viewer.world).toHaveValue("cottage");
  const room = await viewer.pixelOf("cottage/table");
  await viewer.button("Follow").click();
  expect(await viewer.pixelOf("cottage/table"), "the map stays as it is when Follow goes off").toEqual(room);
  await viewer.button("Follow").click();
  await viewer.setClock("07:40");
  expect(await scale()).toBeCloseTo(zoomed);
});

test("a network is drawn from above, with its heights and the walks on each edge", async ({ page, viewer, serve }) => {
  await viewer.noteTexts();
  await viewer.open((await serve(cave())).url, { time: at("08:00") });
  expect(await viewer.colourAt("ground", "cave/4,0,0")).toBe(await viewer.colour("floor"));
  expect(await viewer.colourAt("ground", "cave/4,0,3")).toBe("none");
  expect(await viewer.texts("ground")).toContain("pit ↓2");
  await expect(await viewer.hoverMap("cave/mouth")).toContainText("Cy");
  await page.getByRole("combobox", { name: "Heat map" }).selectOption("1");
  expect((await viewer.texts("ground")).filter((text) => text === "2")).toHaveLength(2);
});

test("a world with no geometry shows who is at which place", async ({ viewer, serve }) => {
  await viewer.open((await serve(ferry())).url, { time: at("05:00"), world: "isle" });
  await expect(await viewer.hoverMap("isle/tower")).toContainText("Odo");
  await expect(await viewer.hoverMap("isle/landing")).toContainText("isle/landing");
});

test("the overview has every world, and leads into each", async ({ page, viewer, millbrook }) => {
  await viewer.open(millbrook, { time: at("03:00") });
  await viewer.button("All worlds").click();
  await expect(page.locator("#head-count")).toContainText("14 worlds and 16 doors");
  await expect(await viewer.hoverMap("hall")).toContainText("2 doors, to town, archive");
  await viewer.clickMap("mill");
  await expect(viewer.world).toHaveValue("mill");
  await expect(viewer.button("All worlds")).toHaveAttribute("aria-pressed", "false");
});

test("the heat map counts each walk over a cell", async ({ page, viewer, serve }) => {
  await viewer.open((await serve(ferry())).url);
  const heat = page.getByRole("combobox", { name: "Heat map" });
  await heat.selectOption("1");
  // Odo goes to the isle and back, and Una to the mill and back.
  for (const [cell, walks] of [
    ["15,0", 2],
    ["10,2", 2],
    ["15,2", 0],
  ]) {
    await expect(await viewer.hoverMap(`bank/${cell}`)).toContainText(`Walked ${walks} times`);
  }
  expect(await viewer.colourAt("ground", "bank/15.3,0.3")).not.toBe(await viewer.colour("floor"));
  expect(await viewer.colourAt("ground", "bank/15.3,2.3")).toBe(await viewer.colour("floor"));
  await heat.selectOption("7");
  await expect(await viewer.hoverMap("bank/15,0")).toContainText("Walked 14 times");
});

test("a door and a place have their heat numbers, even under someone", async ({ page, viewer, serve }) => {
  await viewer.noteTexts();
  await viewer.open((await serve(ferry())).url, { heat: 7, time: at("04:00") });
  const map = await page.locator("#map").boundingBox();
  for (const place of ["bank/jetty", "bank/well", "bank/mill"]) {
    await expect(await viewer.hoverMap(place)).toContainText("Walked 14 times");
    const [x, y] = await viewer.pixelOf(place);
    const onTop = await page.locator("#map").evaluate((canvas) => canvas.written);
    const near = onTop.filter(([, left, top]) => Math.hypot(map.x + left - x, map.y + top - y) < 18);
    expect(near.at(-1)?.[0], place).toBe("14");
  }
});

test("the busiest cells are the darkest in light, and the brightest in dark", async ({ viewer, millbrook }) => {
  await viewer.open(millbrook, { heat: 1 });
  const brightness = async (cell) => Number((await viewer.colourAt("ground", cell)).match(/\d+/g)[1]);
  const busyOverQuiet = async () => (await brightness("town/16,31")) - (await brightness("town/49,12"));
  expect(await busyOverQuiet()).toBeLessThan(0);
  await viewer.button("Switch between light and dark").click();
  expect(await busyOverQuiet()).toBeGreaterThan(0);
});

test("a name does not hide a door", async ({ viewer, millbrook }) => {
  await viewer.open(millbrook);
  expect((await viewer.positions()).jory.at).toEqual([0, 20, 0]);
  expect(await viewer.colourAt("map", "town/5,18")).toBe("none");
});

test("the selected NPC is named, even in a throng", async ({ page, viewer, serve }) => {
  const schedules = [{ blocks: [{ from: "00:00", at: "bank/well" }] }];
  const npcs = Array.from({ length: 50 }, (_, index) => ({ id: `citizen_${index}`, schedules }));
  await viewer.open((await serve({ ...ferry(), npcs })).url, { npc: "citizen_0" });
  const accented = await page.locator("#map").evaluate(
    (canvas, accent) => {
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      return data.filter((red, at) => at % 4 === 0 && `rgb(${red}, ${data[at + 1]}, ${data[at + 2]})` === accent)
        .length;
    },
    await viewer.colour("accent"),
  );
  // Her ring alone has under 250 pixels.
  expect(accented).toBeGreaterThan(400);
});

test("ten thousand NPCs are all on the map, and any can be found", async ({ page, viewer, serve }) => {
  const { url, file } = await serve(city(10_000, 48));
  await viewer.open(url, { time: at("11:05") });
  await expect(page.locator("#head-count")).toHaveText("10,000 people here.");
  expect(await viewer.lanes.count()).toBeLessThan(30);
  await page.getByRole("searchbox").fill("n9876");
  await page.getByRole("searchbox").press("Enter");
  await expect(viewer.answer).toContainText("Citizen 9876");
  await viewer.expectPositions([cli("where", file, "n9876", "--at", "11:05")]);
});

test("people on one route are drawn apart, as a game would draw them", async ({ viewer, serve }) => {
  const blocks = [
    { from: "08:00", at: "yard/20,3" },
    { from: "20:00", at: "yard/0,3" },
  ];
  const town = {
    format: 1,
    speed: 1,
    worlds: [{ id: "yard", grid: { rows: Array(7).fill(".".repeat(21)) } }],
    npcs: ["ann", "bo", "cy", "di", "ed", "fay"].map((id) => ({ id, schedules: [{ blocks }] })),
  };
  await viewer.open((await serve(town)).url, { time: at("08:10") });
  // They walk two abreast, and the last row is 1.44 behind their true position.
  for (const place of ["10,3.32", "10,2.68", "8.56,3.32", "8.56,2.68"])
    expect(await viewer.colourAt("map", `yard/${place}`)).toBe(await viewer.colour("routine"));
  expect(await viewer.colourAt("map", "yard/10.6,3")).toBe("none");
});
