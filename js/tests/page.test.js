// The example page, in a real browser. `cargo xtask test js` names it in CHROMIUM, and the page's folder in SITE.

import assert from "node:assert/strict";
import { test } from "node:test";
import { chromium } from "playwright-core";

import { serve } from "./server.js";

test("Millbrook lives on the page", async (context) => {
  const server = await serve(process.env.SITE);
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM,
    args: ["--disable-gpu", "--disable-quic"],
  });
  context.after(() => browser.close().then(server.stop));
  const page = await browser.newPage({ viewport: { width: 1200, height: 580 } });
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  await page.goto(`${server.url}index.html`);

  const picture = () => page.locator("canvas").evaluate((canvas) => canvas.toDataURL());
  await page.getByText("Mon, spring 1, 07:").waitFor();
  await page.getByRole("row", { name: /Mira/ }).waitFor();
  const before = await picture();
  await page.getByLabel("Speed").selectOption("0");
  for (let hours = 0; hours < 2; hours++) await page.getByRole("button", { name: "Skip an hour" }).click();
  await page.getByText("Mon, spring 1, 09:").waitFor();
  await page.getByRole("row", { name: /Mira/ }).getByText("bakery/counter").waitFor();
  assert.notEqual(await picture(), before);

  const anselm = page.getByRole("row", { name: /Anselm/ });
  await anselm.getByText("fish").waitFor();
  await page.screenshot({ path: `${process.env.SITE}.png` });
  await page.getByLabel("Weather").selectOption("storm");
  await anselm.getByText("walking").waitFor();
  assert.deepEqual(errors, []);
});
