// Who may write, and what is never written.

import { mkdirSync, readFileSync, readdirSync, renameSync, symlinkSync, writeFileSync } from "node:fs";

import { DALE, expect, test } from "./support/editor.js";
import { call, startViewer } from "./support/programs.js";

const ADA = "npcs/ada.json";
const LONGER = { op: "retime", npc: "ada", schedule: 0, block: 0, start_by: 0, end_by: 60 };

/** Sends an edit as the page would. */
async function send({ url }, token, change = LONGER, headers = {}) {
  const { revision } = await (await fetch(`${url}api/status`)).json();
  const body = JSON.stringify({ edit: { revision, what: { change }, label: "test" } });
  return fetch(`${url}api/edit`, {
    method: "POST",
    body,
    headers: { ...headers, ...(token && { "Townclock-Token": token }) },
  });
}

test("a write needs the token, which leaves the address and reaches no other page", async ({ edit, page, browser }) => {
  const town = await edit(DALE, { npc: "ada" });
  expect(page.url()).not.toContain(town.key);
  expect(await (await fetch(`${town.url}api/status`)).text()).not.toContain(town.key);
  for (const token of [undefined, "0".repeat(32), town.key.slice(1)])
    expect((await send(town, token)).status).toBe(403);
  expect((await send(town, town.key, LONGER, { Origin: "http://localhost:1" })).status).toBe(403);
  await town.expectChanges();

  const other = await browser.newPage();
  await other.goto(page.url());
  await expect(other.getByRole("tabpanel")).toContainText("This page cannot edit");
  await other.close();

  await page.reload();
  await town.dragEdge("job", "12:00", "13:00", -1);
  await town.expectChanges({ [ADA]: [['"12:00"', '"13:00"']] });
});

test("--read-only writes nothing, and offers nothing", async ({ edit, viewer }) => {
  const town = await edit(DALE, { npc: "ada" }, "--read-only");
  expect(town.editUrl).toBeNull();
  await expect(viewer.button("Edit")).toBeHidden();
  await expect(viewer.page.locator("#strip")).toBeHidden();
  expect(await (await send(town, "x")).text()).toContain("read-only");
  await town.expectChanges();
});

test("a change that makes no sense is refused by name", async ({ edit }) => {
  const town = await edit(DALE);
  for (const [change, cause] of [
    [{ ...LONGER, block: 9 }, "no block number 9"],
    [{ ...LONGER, npc: "adda" }, "did you mean `ada`"],
    [{ ...LONGER, end_by: 1e12 }, "`end_by` must be minutes"],
    [{ ...LONGER, end_by: -180 }, "leave no time for the block `grind`"],
    [{ op: "paint", world: "lane", cells: [[99, 0]], letter: "#" }, "has no cell 99,0"],
    [{ op: "add_npc", values: { id: "../../out", template: "local" } }, "/"],
    [{ op: "format" }, "there is no change `format`"],
  ])
    expect((await (await send(town, town.key, change)).json()).error).toContain(cause);
  await town.expectChanges();
});

test("a file that was changed meanwhile is not overwritten, by an edit or by undo", async ({ edit, viewer }) => {
  const town = await edit(DALE, { npc: "ada" });
  await town.dragEdge("job", "12:00", "13:00", -1);
  await town.expectChanges({ [ADA]: [['"12:00"', '"13:00"']] });
  writeFileSync(`${town.folder}/${ADA}`, `// mine\n${DALE[ADA]}`);
  await town.press("Undo");
  await expect(viewer.toast).toContainText("ada.json has changed since it was read");
  await town.expectChanges({ [ADA]: [["{", "// mine\n{"]] });
  await expect(town.row("job").getByRole("option")).toHaveAccessibleName(/09:00–12:00/);
  await town.dragEdge("job", "12:00", "14:00", -1);
  await town.expectChanges({
    [ADA]: [
      ["{", "// mine\n{"],
      ['"12:00"', '"14:00"'],
    ],
  });
});

test("no link is followed out of the town", async ({ edit }, info) => {
  const town = await edit(DALE);
  const outside = info.outputPath("elsewhere");
  renameSync(`${town.folder}/npcs`, outside);
  symlinkSync(outside, `${town.folder}/npcs`);
  const refusal = async () => (await (await send(town, town.key)).json()).error;
  await expect.poll(refusal).toContain("a link leads from");
  expect(readFileSync(`${outside}/ada.json`, "utf8")).toBe(DALE[ADA]);
  const npc = { op: "add_npc", values: { id: "di", template: "local", bindings: { bed: "lane/home" } } };
  await expect.poll(async () => (await (await send(town, town.key, npc)).json()).status).toBeTruthy();
  expect(readdirSync(outside)).toEqual(["ada.json", "bo.json", "cy.json"]);
  expect(town.read("town.json")).toContain('"id": "di"');
});

test("an empty folder is offered a starter town", async ({ page, viewer }, info) => {
  const folder = info.outputPath("empty");
  mkdirSync(`${folder}/.git`, { recursive: true });
  const server = await startViewer(folder);
  await page.goto(server.editUrl);
  expect(readdirSync(folder)).toEqual([".git"]);
  await viewer.button("Create a starter town").click();
  await viewer.lane("ada").click();
  await expect(viewer.panel).toContainText("Nothing to mend for Ada");
  expect(call(["check", folder]).status).toBe(0);
  await page.close();
  await server.stop();
});
