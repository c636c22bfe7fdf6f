import { expect, test } from "./support/fixtures.js";
import { MILLBROOK, at, cli, scriptOf, whatIf } from "./support/programs.js";
import { ferry, ring } from "./support/towns.js";

test("a flipped fact changes the day as --set does, and can be undone", async ({ page, viewer, millbrook }) => {
  await viewer.open(millbrook, { time: at("07:40") });
  await viewer.tab("What if");
  await page.getByRole("switch", { name: "bridge_out" }).click();
  await viewer.button("Changes 2 people today").click();
  await expect(viewer.lanes).toHaveText([/^Bram/, /^Hester/]);
  await viewer.expectPositions(cli("where", MILLBROOK, "--at", "07:40", "--set", "bridge_out=true").npcs);
  await viewer.button("Undo all").click();
  await viewer.expectPositions(cli("where", MILLBROOK, "--at", "07:40").npcs);
});

test("a fact that is changed from now leaves the past alone", async ({ page, viewer, serve }) => {
  await viewer.open((await serve(ferry())).url, { time: at("06:00"), tab: "whatif" });
  await viewer.button("Now, 12:00").click();
  await page.getByRole("switch", { name: "bridge_out" }).click();
  await expect(viewer.lane("odo").locator(".bar.trouble")).toHaveAttribute(
    "data-tip",
    /^18:00–06:00 no way to bank\/hut/,
  );
  expect((await viewer.positions()).odo.world).toBe("isle");
});

test("a cell is blocked and cleared by clicking it", async ({ page, viewer, serve }) => {
  await viewer.open((await serve(ferry())).url, { time: at("03:15"), tab: "whatif" });
  await viewer.button("Pick cells to block on the map").click();
  await viewer.clickMap("bank/14,0");
  await expect(page.getByRole("list", { name: "What-ifs" })).toContainText("block bank/14,0");
  expect((await viewer.positions()).odo.at).toEqual([13, 2, 0]);
  expect(await viewer.colourAt("ground", "bank/14,0")).toBe(await viewer.colour("bad"));
  await viewer.clickMap("bank/14,0");
  await expect(page.getByRole("list", { name: "What-ifs" })).toHaveCount(0);
  expect((await viewer.positions()).odo.at).toEqual([15, 0, 0]);
});

test("what the library refuses is explained, and not applied", async ({ page, viewer, millbrook }) => {
  await viewer.open(millbrook, { tab: "whatif", npc: "mira" });
  await page.getByLabel("Send to").fill("town/fountian");
  await viewer.button("Put in").click();
  await expect(viewer.panel.getByRole("alert")).toContainText("did you mean fountain");
  await expect(page.locator("#chips")).toBeEmpty();
});

test("a detour that is equally long changes her day, and a block beside her way does not", async ({
  viewer,
  serve,
}) => {
  const { url } = await serve(ring());
  await viewer.open(url, { time: at("09:03"), tab: "whatif", npc: "ann" });
  const [, side] = (await viewer.positions()).ann.at;
  await viewer.open(url, {
    tab: "whatif",
    changes: [whatIf({ op: "block", at: `yard/2,${2 - side}` }, at("09:01") + 500)],
  });
  await expect(viewer.panel.getByRole("status")).toHaveText("Changes nobody today");

  const changes = [whatIf({ op: "block", at: `yard/2,${side}` })];
  await viewer.open(url, { tab: "whatif", npc: "ann", changes });
  await expect(viewer.panel.getByRole("status")).toHaveText("Changes 1 person today");
  await expect(viewer.lane("ann").locator(".bar.before")).toHaveAttribute("data-tip", /09:00–09:06 walk to yard\/east/);
  await viewer.tab("Compare");
  await expect(viewer.panel.getByRole("status")).toContainText("1 step differs in detail");
  await expect(viewer.panel.locator("tr.altered")).toHaveText(/09:006m.*takes another route/);
});

test("a switch shows the fact as it is, and the list says who set it again", async ({ page, viewer, serve }) => {
  await viewer.open((await serve(ring())).url, { time: at("10:00"), tab: "whatif" });
  const flood = page.getByRole("switch", { name: "flood" });
  for (let tries = 0; tries < 2; tries++) {
    await flood.click();
    await viewer.settle();
    await expect(flood).toBeChecked();
    await expect(viewer.whatIfs).toHaveText([/^flood = false from the startBy now a beat has set flood = true/]);
  }
  await viewer.button("Set it again now").click();
  await expect(flood).not.toBeChecked();
  await expect(viewer.whatIfs).toHaveText(["flood = false from the start", "flood = false from day 1, 10:00"]);
  await expect(viewer.lane("bo").locator(".bar[data-source=work]")).toHaveCount(0);
});

test("an override that is replaced or cleared is listed with its real end", async ({ page, viewer, serve, write }) => {
  const town = ring();
  town.story[0].overrides = [{ npc: "bo", at: "yard/4,2" }];
  const send = (npc, source, from, until) => whatIf({ op: "override", npc, source, at: "yard/4,0", until }, at(from));
  const changes = [
    send("ann", "quest", "09:00", "1 12:00"),
    send("ann", "quest", "10:00", "1 11:00"),
    send("ann", "quest", "11:00"),
    send("bo", "story", "07:00"),
    send("bo", "quest", "13:00"),
  ];
  await viewer.open((await serve(town)).url, { tab: "whatif", changes });
  const ends = [
    /until day 1, 10:00, when it is replaced$/,
    /until day 1, 11:00$/,
    /from day 1, 11:00$/,
    /until day 1, 08:00, when it is replaced$/,
  ];
  await expect(viewer.whatIfs).toHaveText([...ends, /from day 1, 13:00$/]);

  const lines = [
    { op: "override", npc: "ann", source: "quest", at: "yard/0,0", from: "1 16:00" },
    { op: "jump", to: "1 14:00" },
    { op: "clear", npc: "bo", source: "quest" },
  ];
  await viewer.openFile(write("later.jsonl", scriptOf(...lines)));
  await expect(page.locator("#chips")).toContainText("later.jsonl");
  await viewer.tab("What if");
  await expect(viewer.whatIfs).toHaveText([
    ...ends.with(2, /16:00, when it is replaced$/),
    /14:00, when it is cleared$/,
  ]);

  await viewer.lane("ann").getByText("Ann").click();
  await viewer.setClock("12:00");
  await viewer.tab("Day");
  await expect(viewer.panel.locator(".schedule", { hasText: "override" }).filter({ hasText: "From day" })).toHaveText([
    /in forceFrom day 1, 11:00 until day 1, 16:00, when the next replaces it/,
    /bookedFrom day 1, 16:00 until cleared/,
  ]);
});

test("a double click acts once", async ({ page, viewer, serve }) => {
  await viewer.open((await serve(ferry())).url, { tab: "whatif", npc: "pim" });
  // With no delay the second click comes before the answer to the first, and with one it comes after.
  for (const [index, delay] of [0, 150].entries()) {
    await page.getByLabel("Send to").fill("bank/well");
    await page.getByLabel("From", { exact: true }).fill(`1${index}:00`);
    await viewer.button("Put in").dblclick({ delay });
    await viewer.settle();
    await expect(viewer.whatIfs).toHaveCount(index + 1);
  }
  await page.getByLabel("Send to").press("Enter");
  await viewer.settle();
  await expect(viewer.whatIfs).toHaveCount(2);

  await viewer.button("Pick cells to block on the map").click();
  await page.mouse.dblclick(...(await viewer.pixelOf("bank/14,0")), { delay: 150 });
  await viewer.settle();
  await expect(viewer.whatIfs).toHaveCount(3);
  await viewer.whatIfs.last().getByRole("button").dblclick({ delay: 150 });
  await viewer.settle();
  await expect(viewer.whatIfs).toHaveCount(2);
});

test("an override's times run on past midnight", async ({ page, viewer, serve }) => {
  await viewer.open((await serve(ring())).url, { tab: "whatif", npc: "ann" });
  await page.getByLabel("Send to").fill("yard/4,0");
  await page.getByLabel("From", { exact: true }).fill("24:30");
  await page.getByLabel("Until").fill("2:75");
  await viewer.button("Put in").click();
  await expect(viewer.panel.getByRole("alert")).toHaveText("“2:75” is not a time: minutes and seconds run to 59.");
  await page.getByLabel("Until").fill("2:15");
  await viewer.button("Put in").click();
  await expect(viewer.whatIfs).toHaveText([/from day 2, 00:30 until day 2, 02:15$/]);
  await expect(viewer.date).toContainText("Day 2");
});
