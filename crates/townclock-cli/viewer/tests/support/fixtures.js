// What every test gets: viewers of its own, a folder, and a page that may log no error.

import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";

import { test as base, expect } from "@playwright/test";

import { ViewerPage } from "./page.js";
import { MILLBROOK, startViewer } from "./programs.js";

export { expect };

export const test = base.extend({
  /** Millbrook's server. A page keeps its own view, so tests can share it. */
  millbrook: [
    async ({}, use) => {
      const viewer = await startViewer(MILLBROOK);
      await use(viewer.url);
      await viewer.stop();
    },
    { scope: "worker" },
  ],

  /** Writes a file in the test's folder, and returns its path. */
  write: async ({}, use, info) => {
    await use((name, content) => {
      const file = info.outputPath(name);
      mkdirSync(path.dirname(file), { recursive: true });
      writeFileSync(
        file,
        typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content, null, 1),
      );
      return file;
    });
  },

  /** Writes a town and starts a viewer of it. */
  serve: async ({ page, write }, use) => {
    const viewers = [];
    await use(async (town, ...args) => {
      const file = write("town/town.json", town);
      viewers.push(await startViewer(file, ...args));
      return { ...viewers.at(-1), file };
    });
    // Or it would log that its server has gone.
    await page.close();
    for (const viewer of viewers) await viewer.stop();
  },

  /** The page. The test fails if it logs an error, throws, opens a dialog or asks another host for anything. */
  viewer: async ({ page }, use) => {
    const [viewer, complaints] = [new ViewerPage(page), []];
    page.on("console", (message) => ["error", "warning"].includes(message.type()) && complaints.push(message.text()));
    page.on("pageerror", (error) => complaints.push(error.stack));
    page.on("dialog", (dialog) => complaints.push(`a dialog: ${dialog.message()}`));
    page.on(
      "request",
      (request) =>
        !/^(blob:)?http:\/\/127\.0\.0\.1:/.test(request.url()) && complaints.push(`a request for ${request.url()}`),
    );
    await use(viewer);
    await page.close();
    expect(complaints.filter((text) => !(viewer.expectsOutage && text.includes("net::ERR_")))).toEqual([]);
  },
});
