import AxeBuilder from "@axe-core/playwright";

import { expect, test } from "./support/fixtures.js";
import { layoutFaults } from "./support/layout.js";
import { at } from "./support/programs.js";
import { MARKUP, ferry, marked } from "./support/towns.js";

const TABS = ["Why", "Day", "Compare", "What if", "Check", "Place"];

test("the keyboard alone finds someone, moves time, opens doors and changes facts", async ({
  page,
  viewer,
  millbrook,
}) => {
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
    await viewer.settle();
  };
  await viewer.open(millbrook);
  await press("/", ..."bram", "Enter");
  await expect(viewer.answer).toContainText("Bram Alder is at mine/face");
  await press("<", ",", "]");
  await expect(viewer.clock).toHaveValue("07:59");
  await expect(page.locator("#date")).toContainText("Day 2");
  await press("c");
  await press("ArrowDown");
  await press("Enter");
  await expect(page.locator("#date")).toContainText("Day 9");
  await press("d");
  await press("Enter");
  await expect(viewer.world).toHaveValue("town");

  await press("4");
  const bridge = page.getByRole("switch", { name: "bridge_out" });
  for (let stops = 0; stops < 40 && !(await bridge.evaluate((box) => box === document.activeElement)); stops++)
    await page.keyboard.press("Tab");
  await press("Space");
  await expect(page.locator("#chips")).toContainText("bridge_out = true");
  await expect(bridge).toBeFocused();
  await press("?");
  await expect(page.getByRole("dialog", { name: "Keyboard shortcuts" })).toBeVisible();
});

test("shortcuts work after the clock, a button, a list, a switch or a field has been used", async ({
  page,
  viewer,
  millbrook,
}) => {
  await viewer.open(millbrook, { day: 2, tab: "whatif", speed: 0.25 });
  const uses = {
    clock: () => viewer.setClock("10:00"),
    "rejected time": () => viewer.setClock("never"),
    button: () => viewer.button("Zoom in").click(),
    "button that has run out": () => viewer.button("The day before").click(),
    switch: () => page.getByRole("switch", { name: "bridge_out" }).click(),
    async list() {
      await page.getByRole("combobox", { name: "Heat map" }).click();
      await page.keyboard.press("Enter");
    },
    async field() {
      await page.getByLabel("Cell to block").click();
      await page.keyboard.press("Escape");
    },
  };
  for (const [name, use] of Object.entries(uses)) {
    await use();
    await viewer.settle();
    await page.keyboard.press("Space");
    await expect(viewer.button("Pause"), name).toBeVisible();
    await page.keyboard.press("Space");
    await expect(viewer.button("Play"), name).toBeVisible();
  }
  await expect(page.getByRole("switch", { name: "bridge_out" })).toBeChecked();
});

test("each tab fits 1024 by 640, with a search that can be read", async ({ page, viewer, millbrook }) => {
  await page.setViewportSize({ width: 1024, height: 640 });
  const changes = [{ from: null, line: { op: "set", values: { bridge_out: true } } }];
  await viewer.open(millbrook, {
    day: 140,
    npc: "corwin",
    changes,
    place: "watch_house/logbook",
    compare: { facts: { weather: "storm" } },
  });
  await viewer.openFile({ name: "quest.jsonl", mimeType: "text/plain", buffer: Buffer.from('{"op": "hash"}') });
  for (const tab of ["Replay", ...TABS]) {
    await viewer.tab(tab);
    await viewer.settle();
    expect(await page.evaluate(layoutFaults), tab).toEqual([]);
  }
});

test("the keyboard pans the map and picks what is in its middle", async ({ page, viewer, serve }) => {
  await viewer.open((await serve(ferry())).url, { time: at("04:00"), camera: { x: 11, y: 1, scale: 30 } });
  for (const key of ["m", "ArrowRight", "ArrowDown"]) await page.keyboard.press(key);
  await expect(page.getByRole("tooltip")).toContainText("Una");
  await page.keyboard.press("Enter");
  await expect(viewer.answer).toContainText("Una is at bank/mill");
  for (const key of ["p", "ArrowDown"]) await page.keyboard.press(key);
  await expect(viewer.answer).toContainText("Pim");
});

for (const [colorScheme, paper] of [
  ["light", "rgb(255, 253, 249)"],
  ["dark", "rgb(27, 31, 38)"],
]) {
  test(`in ${colorScheme}, each tab fits 1280 by 720 and passes axe`, async ({ page, viewer, millbrook }) => {
    await page.emulateMedia({ colorScheme });
    const changes = [{ from: null, line: { op: "set", values: { bridge_out: true } } }];
    await viewer.open(millbrook, { npc: "bram", time: at("07:40"), changes, heat: 1, place: "tavern/bar" });
    await expect(page.locator("body")).toHaveCSS("background-color", paper);
    for (const tab of TABS) {
      await viewer.tab(tab);
      if (tab === "Compare") await viewer.button("Another day").click();
      await viewer.settle();
      expect(await page.evaluate(layoutFaults), tab).toEqual([]);
      const { violations } = await new AxeBuilder({ page })
        .setLegacyMode()
        .withTags(["wcag2a", "wcag2aa", "wcag21aa"])
        .analyze();
      expect(
        violations.map(({ id, nodes }) => [id, nodes.map((node) => node.html + node.failureSummary)]),
        tab,
      ).toEqual([]);
    }
    await viewer.button("Switch between light and dark").click();
    await page.reload();
    await expect(page.locator("body")).not.toHaveCSS("background-color", paper);
  });
}

test("each source has a shape and a pattern of its own, besides its colour", async ({ page, viewer, millbrook }) => {
  await viewer.open(millbrook);
  const looks = await page.evaluate(async () => {
    const [{ bar }, { drawGlyph }, { Pen }, { SOURCES }] = await Promise.all(
      ["timeline/bars", "map/glyphs", "map/pen", "words"].map((file) => import(`/js/${file}.js`)),
    );
    return SOURCES.map((source) => {
      const element = document.body.appendChild(bar({ start: 0, end: 4e7, source, kind: "", word: "word", tip: "" }));
      element.style.setProperty("--hue", "black");
      const pen = new Pen(document.createElement("canvas"));
      pen.begin(pen.camera, [32, 32]);
      drawGlyph(pen, source, [16, 16], 8);
      const outline = pen.context
        .getImageData(0, 0, 32, 32)
        .data.filter((_, index) => index % 4 === 3)
        .join();
      return [getComputedStyle(element).backgroundImage, getComputedStyle(element.firstChild).clipPath, outline];
    });
  });
  expect([0, 1, 2].map((kind) => new Set(looks.map((look) => look[kind])).size)).toEqual([5, 5, 5]);
});

test("markup in a town's names stays text in every view", async ({ page, viewer, serve, write }) => {
  await viewer.open((await serve(marked())).url);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(MARKUP);
  await expect(await viewer.hoverMap(`${MARKUP}/${MARKUP}`)).toContainText(MARKUP);
  await viewer.lanes.getByTitle(MARKUP, { exact: true }).click();
  await expect(viewer.panel.getByRole("heading", { level: 2 })).toHaveText(MARKUP);
  const expectText = async (area) => {
    await expect(area).toContainText(MARKUP);
    await expect(page.locator("img[onerror]")).toHaveCount(0);
  };
  await viewer.button("Places").click();
  await viewer.lanes.first().click();
  for (const tab of TABS) {
    await viewer.tab(tab);
    await viewer.settle();
    await expectText(viewer.panel);
  }
  await expectText(viewer.lanes.first());
  await page.locator("#file").setInputFiles({
    name: MARKUP,
    mimeType: "text/plain",
    buffer: Buffer.from(JSON.stringify({ op: "interrupt", npc: MARKUP })),
  });
  await expectText(page.locator("#chips"));
  write("town/town.json", { ...marked(), portals: [{ from: "far/off", to: `far/${MARKUP}` }] });
  await expectText(page.locator("#errors"));
});
