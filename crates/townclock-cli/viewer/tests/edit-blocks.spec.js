// Editing on the timeline, judged by what ends up in the files.

import { DALE, expect, test } from "./support/editor.js";

const ADA = "npcs/ada.json";

test("a dragged edge changes one time, and undo and redo go back and forth", async ({ edit, viewer }) => {
  const town = await edit(DALE, { npc: "ada" });
  await town.dragEdge("job", "12:00", "14:30", -1);
  const longer = { [ADA]: [['"to": "12:00"', '"to": "14:30"']] };
  await town.expectChanges(longer);
  await town.dragEdge("usual", "18:00", "20:00", -1);
  await town.expectChanges({ [ADA]: [...longer[ADA], ['"18:00"', '"20:00"']] });
  await expect(viewer.button("Undo")).toHaveAttribute("title", /Move Ada's draw/);
  await town.keys("Control+z");
  await town.expectChanges(longer);
  await town.press("Undo");
  await town.expectChanges();
  await town.keys("Control+y");
  await town.expectChanges(longer);
});

test("walks and lateness follow a drag before anything is written, and a fix is one click", async ({
  edit,
  page,
  viewer,
}) => {
  const files = {
    ...DALE,
    [ADA]: DALE[ADA].replace(
      '{"id": "grind"',
      '{"id": "fetch", "from": "07:00", "to": "08:00", "at": "lane/home"},\n      {"id": "grind"',
    ).replace('"06:00"', '"05:00"'),
  };
  const town = await edit(files, { npc: "ada" });
  await expect(viewer.panel).toContainText("Nothing to mend for Ada");
  await town.holdEdge("job", "07:00", "07:30", 1);
  await expect(page.locator('#strip-day [data-tip^="07:30–07:40"]')).toBeVisible();
  await expect(page.locator("#strip-times")).toHaveText("07:30–08:00");
  await town.keys("Escape");
  await page.mouse.up();
  await expect(page.locator('#strip-day [data-tip^="07:00–07:10"]')).toBeVisible();

  await town.holdEdge("job", "09:00", "07:15", 1);
  await expect(page.locator("#strip-day .trouble").first()).toBeVisible();
  await town.expectChanges();
  await page.mouse.up();
  await town.expectChanges({
    [ADA]: [
      ['"to": "08:00"', '"to": "07:15"'],
      ['"09:00"', '"07:15"'],
    ],
  });
  await viewer.panel.getByRole("button", { name: /^Fix:/ }).first().click();
  await expect(viewer.button("Undo")).toHaveAttribute("title", /Fix:/);
  for (let left = 3; left && !(await viewer.panel.getByText("Nothing to mend").isVisible()); left--) {
    await viewer.settle();
    await expect(viewer.panel.getByText("Checking…")).toBeHidden();
    const fix = viewer.panel.getByRole("button", { name: /^Fix:/ }).first();
    if (await fix.isVisible()) await fix.click();
  }
  await expect(viewer.panel).toContainText("Nothing to mend for Ada");
});

test("a block is added by dragging, and a click on the map gives its place", async ({ edit, viewer }) => {
  const town = await edit(DALE, { npc: "ada" });
  await town.drag(await town.pixelAt("usual", "13:00", true), await town.pixelAt("usual", "15:00", true));
  await viewer.clickMap("lane/bench");
  const draw = '{"id": "draw", "from": "06:00", "at": "lane/well"},';
  const added =
    '\n      {"from": "13:00", "at": "lane/bench"},\n      {"id": "draw_2", "from": "15:00", "at": "lane/well"},';
  await town.expectChanges({ [ADA]: [[draw, draw + added]] });
  await town.press("Delete block");
  await town.clickBlock("usual", "16:00");
  await town.keys("Delete");
  await town.expectChanges();
});

test("the form sets a block's other fields, and refuses what would break the town", async ({ edit, viewer }) => {
  const town = await edit(DALE, { npc: "ada" });
  await town.clickBlock("usual", "15:00");
  await town.type("Where", "lane/wel");
  await expect(viewer.toast).toContainText("did you mean");
  await expect(town.field("Where")).toHaveValue("lane/well");
  await town.expectChanges();
  // Each field is left for the next before its edit has come back.
  await town.field("From").fill("630");
  await town.field("Activity").fill('draw "wäter"');
  await viewer.panel.getByText("On arriving").click();
  await viewer.panel.getByRole("group", { name: "On arriving" }).getByLabel("Say").fill("<b>Hi</b>");
  await town.keys("Enter");
  await town.pick("Timing", "be there at the start");
  const fields =
    '"from": "06:30", "at": "lane/well", "activity": "draw \\"wäter\\"", "on_arrive": {"say": "<b>Hi</b>"}, "timing": "arrive"';
  await town.expectChanges({ [ADA]: [['"from": "06:00", "at": "lane/well"', fields]] });
});

test("all of it works by keyboard", async ({ edit, page }) => {
  const town = await edit(DALE, { npc: "ada", editing: false, tab: "why", time: 14 * 3_600_000 });
  await town.keys("e", "b", "ArrowDown", "Shift+ArrowRight", "Shift+ArrowRight", "Enter");
  const end = ['"to": "12:00"', '"to": "12:10"'];
  await town.expectChanges({ [ADA]: [end] });
  await town.keys("Alt+ArrowLeft");
  const start = ['"09:00"', '"08:55"'];
  await town.expectChanges({ [ADA]: [end, start] });
  await town.keys("ArrowDown", "s", "w");
  await expect(page.locator("#map")).toBeFocused();
  await town.keys("Enter");
  const draw = '{"id": "draw", "from": "06:00", "at": "lane/well"},';
  await town.expectChanges({
    [ADA]: [end, start, [draw, `${draw}\n      {"id": "draw_2", "from": "14:00", "at": "lane/10,1"},`]],
  });
  await expect(page.locator("#strip-rows")).toBeFocused();
  await town.keys("Enter");
  await expect(town.field("From")).toBeFocused();
  await town.keys(...Array(4).fill("Control+z"));
  await town.expectChanges();
});

test("a shared routine says whom it affects, and can be changed for one NPC", async ({ edit, page }) => {
  const town = await edit(DALE, { npc: "bo" });
  const dialog = page.getByRole("dialog", { name: "This changes the routine idler" });
  await town.dragEdge("idler", "21:00", "23:00", 1);
  await expect(dialog).toContainText("It affects 2 NPCs: Bo, Cy.");
  await town.press("Cancel");
  await town.expectChanges();

  await town.dragEdge("idler", "21:00", "23:00", 1);
  await town.press("Change it for everyone");
  const later = { "town.json": [['"21:00"', '"23:00"']] };
  await town.expectChanges(later);

  await town.dragEdge("idler", "08:00", "10:00", 1);
  await town.press("Only Bo");
  const own = `, "schedules": [
  {"id": "idler", "blocks": [
    {"id": "sit", "from": "10:00", "at": "lane/bench"},
    {"id": "sleep", "from": "23:00", "at": "@bed"}]}]}`;
  await town.expectChanges({ ...later, "npcs/bo.json": [['1,1"}}', `1,1"}${own}`]] });
  await town.press("Undo");
  await town.expectChanges(later);
});

test("edits go to a mod, and leave the town's own files alone", async ({ edit, page }) => {
  const town = await edit({ ...DALE, "mods/late/mod.json": '{\n  "id": "late"\n}\n' }, { npc: "ada" });
  await town.dragEdge("job", "12:00", "14:00", -1);
  await town.dragEdge("job", "09:00", "10:00", 1);
  const patch = `"late",
  "patch": [
    {"target": "npcs/ada/schedules/job/blocks/grind", "set": {"from": "10:00", "to": "14:00"}}]`;
  const inMod = { "mods/late/mod.json": [['"late"', patch]] };
  await town.expectChanges(inMod);
  await page.getByLabel("Where edits go").selectOption({ label: "Edits go to the town" });
  await town.dragEdge("usual", "18:00", "19:00", 1);
  await town.expectChanges({ ...inMod, [ADA]: [['"18:00"', '"19:00"']] });
  await town.dragEdge("job", "14:00", "15:00", -1);
  await expect(town.viewer.toast).toContainText("the mod late decides this");
});

test("a sheet is not rewritten, and the page says where to edit it", async ({ edit, viewer }) => {
  const files = { ...DALE, "people.csv": "npc,schedule,from,at\nzed,days,08:00,well\nzed,days,20:00,home\n" };
  files["town.json"] = files["town.json"].replace('"npcs/*.json"', '"npcs/*.json", "people.csv"');
  const town = await edit(files, { npc: "zed" });
  await town.dragEdge("days", "08:00", "10:00", 1);
  await expect(viewer.toast).toContainText(/people\.csv:2; edit it in your spreadsheet/);
  await expect(town.field("Where")).toBeDisabled();
  await town.expectChanges();
});

test("a typed time moves a block as a drag would", async ({ edit }) => {
  const town = await edit(DALE, { npc: "ada" });
  await town.clickBlock("job", "10:00");
  await town.type("From", "2pm");
  const job = ['"from": "09:00", "to": "12:00"', '"from": "14:00", "to": "17:00"'];
  await town.expectChanges({ [ADA]: [job] });
  await town.clickBlock("usual", "10:00");
  await town.type("To", "19:30");
  await town.expectChanges({ [ADA]: [job, ['"18:00"', '"19:30"']] });
});
