// The editor as a designer handles it, on a town in files of its own.

import { readFileSync } from "node:fs";
import path from "node:path";

import { test as base, expect } from "./fixtures.js";
import { address, at, startViewer } from "./programs.js";

export { expect };

/** A town with comments, a shared routine, a template and a file for each NPC. One cell takes a minute. */
export const DALE = {
  "town.json": `// Dale
{
  "format": 1,
  "speed": 1,
  "include": ["npcs/*.json"],
  "facts": {"raining": false, "fame": 0},
  "conditions": {"weekend": {"weekday": ["Sat", "Sun"]}},
  "worlds": [
    {"id": "lane", "grid": {"rows": [
      "....................", // the north side
      "....................",
      "...................."
    ]},
     "places": {"home": [0, 0], "well": [10, 0], "mill": [19, 2], "bench": {"spots": [[4, 2], [5, 2]]}}},
    {"id": "inn", "kind": "interior", "grid": {"rows": ["......"]}, "places": {"door": [0, 0]}}
  ],
  "routines": [
    {"id": "idler", "blocks": [
      // Everyone idles alike.
      {"id": "sit", "from": "08:00", "at": "lane/bench"},
      {"id": "sleep", "from": "21:00", "at": "@bed"}]}
  ],
  "templates": [{"id": "local", "routine": "idler"}]
}
`,
  "npcs/ada.json": `{
  "id": "ada",
  "name": "Ada",
  "schedules": [
    {"id": "job", "source": "work", "when": {"not": "weekend"}, "blocks": [
      {"id": "grind", "from": "09:00", "to": "12:00", "at": "lane/mill", "timing": "arrive"}]}, // her living
    {"id": "usual", "blocks": [
      {"id": "draw", "from": "06:00", "at": "lane/well"},
      {"id": "rest", "from": "18:00", "at": "lane/home"}]}
  ]
}
`,
  "npcs/bo.json": `{"id": "bo", "name": "Bo", "template": "local", "bindings": {"bed": "lane/1,1"}}\n`,
  "npcs/cy.json": `{"id": "cy", "name": "Cy", "template": "local", "bindings": {"bed": "lane/2,1"}}\n`,
};

class Editor {
  constructor(viewer, folder, files) {
    Object.assign(this, { viewer, page: viewer.page, folder, files });
  }

  read(name) {
    return readFileSync(path.join(this.folder, name), "utf8");
  }

  /** Checks that each file is as it began, but for some replacements: `{file: [[old, new], ...]}`. */
  async expectChanges(changes = {}) {
    await this.viewer.settle();
    for (const [name, text] of Object.entries(this.files)) {
      const replace = (all, [old, next]) => (expect(all).toContain(old), all.replace(old, () => next));
      await expect.poll(() => this.read(name), name).toBe((changes[name] ?? []).reduce(replace, text));
    }
    await this.viewer.settle();
  }

  row(schedule) {
    return this.page.locator("#strip").getByRole("group", { name: schedule, exact: true });
  }

  /** Where a time is in a schedule's row: among its blocks, or in the band under them. */
  async pixelAt(schedule, clock, isUnder = false) {
    await this.viewer.settle();
    const { x, y, width } = await this.row(schedule).locator(".track").boundingBox();
    return [x + (width * at(clock)) / at("24:00"), y + (isUnder ? 29 : 12)];
  }

  /** Presses at one pixel and moves to another, without letting go. */
  async hold(from, to) {
    await this.page.mouse.move(...from);
    await this.page.mouse.down();
    await this.page.mouse.move(...to, { steps: 4 });
    await this.viewer.settle();
  }

  async drag(from, to) {
    await this.hold(from, to);
    await this.page.mouse.up();
  }

  /** `side` is 1 for a block's start and -1 for its end. */
  async holdEdge(schedule, from, to, side) {
    const inside = ([x, y]) => [x + 3 * side, y];
    await this.hold(inside(await this.pixelAt(schedule, from)), inside(await this.pixelAt(schedule, to)));
  }

  async dragEdge(...how) {
    await this.holdEdge(...how);
    await this.page.mouse.up();
  }

  async clickBlock(schedule, clock) {
    await this.page.mouse.click(...(await this.pixelAt(schedule, clock)));
    await this.viewer.settle();
  }

  async press(name) {
    await this.viewer.button(name).click();
    await this.viewer.settle();
  }

  field(name) {
    return this.viewer.panel.getByLabel(name, { exact: true }).and(this.page.locator("input, select"));
  }

  async type(name, text) {
    await this.field(name).fill(text);
    await this.field(name).press("Enter");
    await this.viewer.settle();
  }

  async pick(name, label) {
    await this.field(name).selectOption({ label });
    await this.viewer.settle();
  }

  async keys(...keys) {
    for (const key of keys) {
      await this.page.keyboard.press(key);
      await this.viewer.settle();
    }
  }
}

export const test = base.extend({
  /** Writes a town's files, and opens the editor on it. A folder that has a `mod.json` is loaded as a mod. */
  edit: async ({ page, viewer, write }, use) => {
    const servers = [];
    await use(async (files, view, ...args) => {
      const paths = Object.entries(files).map(([name, text]) => write(`town/${name}`, text));
      const mods = paths.filter((file) => file.endsWith("mod.json")).flatMap((file) => ["--mod", path.dirname(file)]);
      const folder = path.dirname(paths[0]);
      const server = await startViewer(folder, ...mods, ...args);
      servers.push(server);
      const key = server.editUrl?.split("#key=")[1];
      await page.goto(address(server.url, { editing: true, tab: "edit", ...view, ...(key && { key }) }));
      await viewer.settle();
      return Object.assign(new Editor(viewer, folder, files), server, { key });
    });
    await page.close();
    for (const server of servers) await server.stop();
  },
});
