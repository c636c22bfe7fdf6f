import { expect, test } from "./support/fixtures.js";

test("search finds people by name, activity and place", async ({ page, viewer, millbrook }) => {
  await viewer.open(millbrook);
  for (const [text, names] of [
    ["kettle", [/^Mira/]],
    ["STUDY", [/^Pip/, /^Wren/]],
    ["alder mine/face", [/^Bram/]],
    ["dragon", []],
  ]) {
    await page.getByRole("searchbox").fill(text);
    await expect(viewer.lanes).toHaveText(names);
  }
  await expect(page.getByText("Nothing matches “dragon”.")).toBeVisible();
});

test("search matches the starts of words, in any case and with or without accents", async ({ page, viewer, serve }) => {
  const npc = (name, index) => ({
    id: `n${index}`,
    name,
    schedules: [{ blocks: [{ from: "00:00", at: index ? "ville/cour" : "ville/grand_café" }] }],
  });
  const names = ["Joanna", "Zoë Ångström", "Ann d'Arcy", "Bjørn Straße", "Rene\u0301e", "田中 太郎", "Café Owner"];
  const worlds = [{ id: "ville", places: ["grand_café", "cour"] }];
  await viewer.open((await serve({ format: 1, worlds, npcs: names.map(npc) })).url);
  for (const [text, found] of [
    ["ann", [2]],
    ["zoe ANGST", [1]],
    ["arcy", [2]],
    ["bjorn strasse", [3]],
    ["renée", [4]],
    ["太郎", [5]],
    ["cafe", [6, 0]],
    ["ville/gr", [0]],
    ["our", []],
  ]) {
    await page.getByRole("searchbox").fill(text);
    await expect(viewer.lanes.locator(".lane-name"), text).toHaveText(found.map((index) => names[index]));
  }
  await viewer.button("Places").click();
  await expect(page.getByText("Nothing matches “our”.")).toBeVisible();
  await page.getByRole("searchbox").fill("cafe");
  await expect(viewer.lanes).toHaveText([/grand_café/]);
});
