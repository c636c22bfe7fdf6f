import { readFileSync } from "node:fs";
import path from "node:path";

import { expect, test } from "./support/fixtures.js";
import { MILLBROOK, at, call, root, scriptOf } from "./support/programs.js";
import { ferry } from "./support/towns.js";

test("a script is scrubbed through, either way", async ({ page, viewer, millbrook }) => {
  await viewer.open(millbrook, { npc: "bram" });
  await viewer.openFile(path.join(root, MILLBROOK, "scripts/quest.jsonl"));
  await viewer.panel.getByRole("button", { name: /bram: quest override/ }).click();
  await expect(viewer.clock).toHaveValue("13:40");
  for (const [time, source] of [
    ["18:00", "story"],
    ["14:20", "quest"],
    ["10:00", "work"],
  ]) {
    await page.keyboard.press("6");
    await page.getByRole("slider", { name: "Moment in the script" }).fill(String(at(time)));
    await viewer.tab("Why");
    await expect(viewer.answer).toHaveAttribute("data-source", source);
  }
});

test("a save opens at its moment, and goes back through its day and on to the next", async ({
  page,
  viewer,
  millbrook,
  write,
}) => {
  const save = write("game.save", "");
  const lines = [
    { op: "jump", to: "3 08:00" },
    { op: "override", npc: "mira", source: "quest", at: "mine/pool" },
    { op: "jump", to: "3 12:00" },
    { op: "save", path: save },
  ];
  expect(call(["run", MILLBROOK], scriptOf(...lines)).status).toBe(0);
  await viewer.open(millbrook);
  await viewer.openFile(save);
  await expect(viewer.panel).toContainText("Saved on day 3, 12:00");
  expect((await viewer.positions()).mira.world).toBe("mine");
  await expect(viewer.button("The day before")).toBeDisabled();
  await viewer.setClock("07:00");
  expect((await viewer.positions()).mira.world).toBe("bakery");
  await viewer.button("The day after").click();
  expect((await viewer.positions()).mira.world).toBe("mine");

  await viewer.openFile(write("cut.save", readFileSync(save).subarray(0, 60)));
  await expect(page.locator("#toast")).toContainText("Cannot open cut.save");
  await viewer.openFile(write("notes.txt", "buy milk"));
  await expect(page.locator("#toast")).toContainText("neither a Townclock save nor a script");
  await expect(page.locator("#chips")).toHaveText("game.save");

  const [message, map] = await Promise.all(["#toast", "#map"].map((id) => page.locator(id).boundingBox()));
  expect(message.y, "a message leaves the map's controls clear").toBeGreaterThan(map.y);
  expect(message.x + message.width, "and the panel").toBeLessThan(map.x + map.width);
  await viewer.openFile(write("again.save", readFileSync(save)));
  await expect(page.locator("#chips")).toHaveText("again.save");
  expect(await page.locator("#toast").textContent()).toBe("");
});

test("a saved file reloads, and a broken one shows its error over the last good town", async ({
  page,
  viewer,
  serve,
  write,
}) => {
  const town = ferry();
  const changes = [{ from: null, line: { op: "block", at: "bank/14,0" } }];
  await viewer.open((await serve(town)).url, {
    day: 3,
    time: at("04:00"),
    npc: "una",
    camera: { x: 9, y: 1, scale: 30 },
    changes,
  });
  await viewer.setClock("10:30");
  const [url, errors] = [page.url(), page.locator("#errors")];
  const sendUnaTo = (place) => {
    town.npcs[1].schedules[0].blocks[0].at = place;
    write("town/town.json", town);
  };

  write("town/town.json", { ...town, portals: [{ from: "bank/wel", to: "isle/landing" }] });
  await expect(errors).toContainText(/unknown place wel.*town\.json:\d+.*did you mean well/);
  await viewer.setClock("10:31");
  await expect(viewer.answer).toContainText("Una is at bank/mill");
  await viewer.setClock("10:30");
  sendUnaTo("bank/well");
  await expect(viewer.answer).toContainText("Una is at bank/well");
  await expect(errors).toBeHidden();
  expect(page.url()).toBe(url);

  town.npcs.splice(1, 1);
  town.worlds.reverse();
  write("town/town.json", town);
  await expect(viewer.panel).toContainText("There is no NPC una");
  expect((await viewer.positions()).odo.world).toBe("isle");
  await expect(viewer.world).toHaveValue("bank");
  expect(await viewer.colourAt("ground", "bank/10,2"), "her route goes with her").toBe(await viewer.colour("floor"));
});

test("a bad block leaves out only its schedule", async ({ page, viewer, serve, write }) => {
  const town = ferry();
  town.npcs[1].schedules[0].blocks[0].at = "bank/wel";
  await viewer.open((await serve(town)).url, { time: at("04:00"), npc: "odo" });
  await expect(page.locator("#left-out")).toContainText(/1 error, so no game will load it.*: una\./);
  await expect(page.locator("#errors")).toBeHidden();
  await expect(viewer.answer).toContainText("Odo is at isle/tower");
  await viewer.button("See the errors").click();
  await viewer.panel.getByRole("button", { name: /unknown place wel/ }).click();
  await expect(viewer.panel).toContainText("did you mean well");
  write("town/town.json", ferry());
  await expect(page.locator("#left-out")).toBeHidden();
});

test("a town that is broken from the start appears once it is mended", async ({ page, viewer, serve, write }) => {
  await viewer.open((await serve('{"format": 1,')).url);
  await expect(page.locator("#errors")).toContainText("Save a fix, and the town will appear.");
  write("town/town.json", { format: 1 });
  await expect(viewer.panel).toContainText("This town has no NPCs yet.");
  write("town/town.json", ferry());
  await expect(viewer.lanes).toHaveCount(3);
});

test("the view is in the URL", async ({ page, viewer, millbrook }) => {
  await viewer.open(millbrook);
  await viewer.button("The day after").click();
  await viewer.setClock("07:40");
  await viewer.lane("bram").getByText("Bram Alder").click();
  await viewer.tab("What if");
  await page.getByRole("combobox", { name: "weather" }).selectOption("rain");
  await page.getByRole("combobox", { name: "Heat map" }).selectOption("1");
  await page.getByRole("searchbox").fill("alder");
  await viewer.settle();
  await viewer.button("Zoom in").click();
  const seen = async () => [
    await viewer.positions(),
    (await viewer.pixelOf("town/ford")).map(Math.round),
    await page.locator("main").ariaSnapshot(),
    await viewer.panel.ariaSnapshot(),
  ];
  const before = await seen();
  await page.reload();
  await viewer.settle();
  expect(await seen()).toEqual(before);
});

test("a damaged URL still shows the town, or says why not", async ({ page, viewer, millbrook }) => {
  await viewer.open(millbrook, {
    day: -4,
    time: "noon",
    camera: "{",
    changes: [7],
    world: "atlantis",
    tab: "none",
    compare: 3,
  });
  await expect(viewer.world).toHaveValue("town");
  await expect(viewer.clock).toHaveValue("09:00");
  await viewer.open(millbrook, { file: "0123" });
  await expect(page.locator("#errors")).toContainText("no longer open");
  await viewer.button("Show a new game").click();
  await expect(page.locator("#errors")).toBeHidden();
});

test("a large town's findings do not outlive a reload", async ({ page, viewer, serve, write }) => {
  const town = { format: 1, npcs: Array.from({ length: 1001 }, (_, index) => ({ id: `n${index}`, schedules: [] })) };
  await viewer.open((await serve(town)).url, { tab: "check" });
  const tab = page.getByRole("tab", { name: "Check" });
  await expect(tab.locator(".badge")).toBeVisible();
  await viewer.tab("Why");
  write("town/town.json", { ...town, name: "Changed" });
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Changed");
  await expect(tab).toHaveText("Check");
});
