// An opened save or script, together with the rest of the page.

import { expect, test } from "./support/fixtures.js";
import { call, scriptOf, whatIf } from "./support/programs.js";
import { ferry } from "./support/towns.js";

const SEND_PIM = scriptOf({ op: "override", npc: "pim", source: "quest", at: "isle/tower" });

test("before a save's own moment, nothing that it does not hold is shown", async ({ page, viewer, serve, write }) => {
  const [{ url, file }, save] = [await serve(ferry()), write("game.save", "")];
  const lines = [
    { op: "jump", to: "1 11:00" },
    { op: "set", values: { bridge_out: true, tide: 7 } },
    { op: "block", at: "bank/14,0" },
    { op: "jump", to: "1 12:00" },
    { op: "save", path: save },
  ];
  expect(call(["run", file], scriptOf(...lines)).status).toBe(0);
  await viewer.open(url, { npc: "odo", compare: { facts: {} } });
  await viewer.openFile(save);
  await expect(viewer.panel).toContainText("Saved on day 1, 12:00");
  await viewer.setClock("08:00");
  expect(await viewer.colourAt("ground", "bank/14,0")).not.toBe(await viewer.colour("bad"));
  await expect(await viewer.hoverMap("bank/jetty")).toContainText("(open or shut)");
  for (const tab of ["Why", "Day", "Compare", "What if"]) {
    await viewer.tab(tab);
    await expect(viewer.panel, tab).toContainText("The save holds the steps before day 1, 12:00, but not");
    await expect(viewer.panel.locator("[role=switch], .input-slot"), tab).toHaveCount(0);
  }
  await viewer.button("Go to the moment of saving").click();
  await expect(page.getByRole("switch", { name: "bridge_out" })).toBeChecked();
  await expect(page.getByRole("spinbutton", { name: "tide" })).toHaveValue("7");
  expect(await viewer.colourAt("ground", "bank/14,0")).toBe(await viewer.colour("bad"));
  await expect(await viewer.hoverMap("bank/jetty")).toContainText("(shut)");
});

test("opening a file keeps the what-ifs, which apply from its first dawn", async ({ page, viewer, serve, write }) => {
  await viewer.open((await serve(ferry())).url, { changes: [whatIf({ op: "set", values: { holiday: true } })] });
  await viewer.openFile(write("pim.jsonl", SEND_PIM));
  await expect(page.locator(".chip")).toHaveText(["pim.jsonl", "What if: holiday = true"]);
  await viewer.setClock("12:00");
  const { odo, pim } = await viewer.positions();
  expect([odo.at, pim.world]).toEqual([[8, 0, 0], "isle"]);
});

test("an opened file outlasts a restart of the server, or can be opened again", async ({
  page,
  viewer,
  serve,
  write,
}) => {
  let server = await serve(ferry());
  const [script, errors] = [write("pim.jsonl", SEND_PIM), page.locator("#errors")];
  const restart = async (name) => {
    await server.stop();
    server = await serve({ ...ferry(), name }, "--port", new URL(server.url).port);
    await expect(page.getByRole("heading", { level: 1 })).toHaveText(name);
    await viewer.settle();
  };
  const expectPimOnIsle = async () => {
    await expect(errors).toBeHidden();
    await expect(viewer.clock).toHaveValue("12:00");
    expect((await viewer.positions()).pim.world).toBe("isle");
  };
  viewer.expectsOutage = true;
  await viewer.open(server.url);
  await viewer.openFile(script);
  await expect(page.locator("#chips")).toHaveText("pim.jsonl");
  await viewer.setClock("12:00");
  await page.reload();
  await viewer.settle();
  await restart("Second");
  await expectPimOnIsle();

  await page.evaluate(() => caches.delete("opened"));
  await restart("Third");
  await expect(errors).toContainText("no longer open; open it again");
  await viewer.openFile(script);
  await expectPimOnIsle();
});

test("a script's queries are not listed, and its end of transient holds is", async ({ viewer, serve, write }) => {
  const script = scriptOf(
    { op: "interrupt", npc: "odo", hold: "talk", transient: true },
    { op: "worlds" },
    { op: "places", world: "isle" },
    { op: "jump", to: "1 11:00" },
    { op: "end_transient_holds" },
    { op: "jump", to: "1 13:00" },
  );
  await viewer.open((await serve(ferry())).url, { npc: "odo" });
  await viewer.openFile(write("talk.jsonl", script));
  await expect(viewer.panel.locator(".step")).toHaveText([
    /interrupt odo \(talk\)$/,
    /11:00end all holds that do not outlast a load$/,
  ]);
  await viewer.tab("Why");
  await viewer.setClock("10:00");
  await expect(viewer.panel).toContainText(/Odo is held/i);
  await expect(viewer.answer).toContainText("Because of the hold. Without it,");
  await viewer.setClock("12:00");
  await expect(viewer.panel).toContainText(/Odo is (?!held)/i);
});

test("a save from the middle of a talk plays on as a game would", async ({ viewer, serve, write }) => {
  const [{ url, file }, save] = [await serve(ferry()), write("game.save", "")];
  for (const transient of [false, true]) {
    const talk = { op: "interrupt", npc: "odo", hold: "talk", transient };
    expect(call(["run", file], scriptOf(talk, { op: "save", path: save })).status).toBe(0);
    await viewer.open(url, { npc: "odo" });
    await viewer.openFile(save);
    await expect(viewer.panel).toContainText("Saved on day 1");
    await viewer.setClock("12:00");
    await viewer.tab("Why");
    await expect(viewer.panel).toContainText(transient ? /Odo is (?!held)/i : /Odo is held/i);
  }
});
