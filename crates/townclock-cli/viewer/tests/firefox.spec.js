// The page in Firefox. Playwright drives only a Firefox of its own making, so Puppeteer does it, over WebDriver BiDi.

import { readFileSync } from "node:fs";

import puppeteer from "puppeteer-core";

import { DALE } from "./support/editor.js";
import { expect, test as base } from "./support/fixtures.js";
import { layoutFaults } from "./support/layout.js";
import { MapPage } from "./support/map.js";
import { MILLBROOK, address, at, cli, firefox, scriptOf, startViewer } from "./support/programs.js";

class FirefoxPage extends MapPage {
  async click(selector) {
    // A tab is drawn anew as answers come, so this finds it again if need be.
    await this.page.locator(selector).click();
    await this.settle();
  }

  async type(text) {
    await this.page.keyboard.type(text);
    await this.settle();
  }

  /** An element's text, or a field's value. */
  read(selector) {
    return this.page.$eval(selector, (element) => (element.matches("input") ? element.value : element.textContent));
  }
}

const test = base.extend({
  firefoxBrowser: [
    async ({}, use) => {
      const browser = await puppeteer.launch({
        browser: "firefox",
        executablePath: firefox,
        timeout: 120_000,
        defaultViewport: { width: 1024, height: 640 },
      });
      await use(browser);
      await browser.close();
    },
    { scope: "worker", timeout: 120_000 },
  ],

  /** Opens a view of Millbrook, or of another viewer. The test fails if the page logs an error or throws. */
  open: async ({ firefoxBrowser, millbrook }, use) => {
    const [page, complaints] = [await firefoxBrowser.newPage(), []];
    page.on("console", (message) => ["error", "warn"].includes(message.type()) && complaints.push(message.text()));
    page.on("pageerror", (error) => complaints.push(String(error)));
    await use(async (view, url = millbrook) => {
      await page.goto(address(url, view));
      const viewer = new FirefoxPage(page);
      await viewer.settle();
      return viewer;
    });
    await page.close();
    expect(complaints).toEqual([]);
  },
});

test("Firefox draws the town, answers a click, and fits each tab into 1024 by 640", async ({ open }) => {
  const viewer = await open({ time: at("10:00"), heat: 1 });
  const { npcs } = cli("where", MILLBROOK, "--at", "10:00");
  await viewer.expectPositions(npcs);
  const anselm = `town/${npcs.find(({ id }) => id === "anselm").position}`;
  expect(await viewer.colourAt("map", anselm)).toBe(await viewer.colour("work"));
  await viewer.clickMap(anselm);
  expect(await viewer.read("[data-testid=answer]")).toContain("Anselm Reed is at town/pier_end");
  for (const tab of ["day", "compare", "whatif", "check", "why"]) {
    await viewer.click(`#tab-${tab}`);
    expect(await viewer.page.evaluate(layoutFaults), tab).toEqual([]);
  }
});

test("Firefox takes the clock, the search and the shortcuts, and goes Back", async ({ open }) => {
  const viewer = await open({ speed: 0.25 });
  await viewer.click("#clock");
  await viewer.type("never\n");
  expect(await viewer.read("#clock")).toBe("09:00");
  await viewer.click("#clock");
  await viewer.type("24:30\n");
  await viewer.type("/ÁLD\n");
  await viewer.type(">");
  expect(await viewer.read("#panel h2")).toBe("Bram Alder");
  await viewer.click("#day-after");
  await viewer.page.keyboard.press(" ");
  await viewer.page.waitForSelector("#play[aria-label=Pause]");
  await viewer.type(" ");
  await viewer.page.evaluate(() => history.back());
  await expect.poll(() => viewer.read("#panel h2")).toBe("Why is she there?");
  expect([await viewer.read("#date"), await viewer.read("#clock")]).toEqual([
    expect.stringContaining("Day 3 ·"),
    expect.stringMatching(/^01:/),
  ]);
});

test("Firefox plays a what-if and an opened script as the library does", async ({ open, write }) => {
  const viewer = await open({ time: at("07:40"), tab: "whatif" });
  await viewer.click("[data-key=bridge_out]");
  await viewer.expectPositions(cli("where", MILLBROOK, "--at", "07:40", "--set", "bridge_out=true").npcs);
  const script = scriptOf({ op: "jump", to: "1 07:00" }, { op: "interrupt", npc: "bram" });
  await (await viewer.page.$("#file")).uploadFile(write("talk.jsonl", script));
  await expect.poll(() => viewer.read("#chips")).toBe("talk.jsonlWhat if: bridge_out = true");
  await viewer.settle();
  expect(await viewer.read(".lane[data-id=bram]")).toContain("interrupted");
});

test("Firefox drags a block, types in its form, and undoes both", async ({ open, write }) => {
  const [town, ada] = Object.entries(DALE).map(([name, text]) => write(name, text));
  const server = await startViewer(town);
  const viewer = await open({ npc: "ada", editing: true, tab: "edit", key: server.editUrl.split("=")[1] }, server.url);
  const { page } = viewer;
  const { x, y, width } = await (await page.waitForSelector("#block-0-0")).boundingBox();
  await page.mouse.move(Math.round(x + width / 2), Math.round(y + 10));
  await page.mouse.down();
  await page.mouse.move(Math.round(x + width / 2) + Math.round(width / 3), Math.round(y + 10), { steps: 3 });
  await page.mouse.up();
  await viewer.settle();
  await viewer.click('[data-key="block/activity"]');
  await viewer.type("mill\n");
  const edited = '"from": "10:00", "to": "13:00", "at": "lane/mill", "timing": "arrive", "activity": "mill"';
  await expect.poll(() => readFileSync(ada, "utf8")).toContain(edited);
  expect(await page.evaluate(layoutFaults)).toEqual([]);
  for (let edits = 2; edits; edits--) await viewer.click("#undo");
  await expect.poll(() => readFileSync(ada, "utf8")).toBe(DALE["npcs/ada.json"]);
  await page.goto("about:blank");
  await server.stop();
});
