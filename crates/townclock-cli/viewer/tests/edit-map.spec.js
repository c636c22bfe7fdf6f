// Editing on the map, judged by what ends up in the files.

import { DALE, expect, test } from "./support/editor.js";

const inTown = (...changes) => ({ "town.json": changes });

test("places and spots are added and moved", async ({ edit, viewer }) => {
  const town = await edit(DALE);
  const drag = async (from, to) => town.drag(await viewer.pixelOf(from), await viewer.pixelOf(to));
  await town.press("Map");
  await town.press("Add place");
  await viewer.clickMap("lane/14,1");
  await town.type("Name of the place", "oak");
  const oak = ["[5, 2]]}}", '[5, 2]]}, "oak": [14, 1]}'];
  await town.expectChanges(inTown(oak));
  await drag("lane/oak", "lane/16,0");
  await town.press("Add spot");
  await viewer.clickMap("lane/17,0");
  await drag("lane/17,0", "lane/17,1");
  await drag("lane/bench", "lane/7,1");
  await town.expectChanges(
    inTown(["[[4, 2], [5, 2]]}}", '[[7, 1], [8, 1]]}, "oak": {"at": [16, 0], "spots": [[16, 0], [17, 1]]}}']),
  );
  await town.press("Delete place");
  await expect(viewer.toast).toContainText(/it is still used.* at .*town\.json:\d+/);
});

test("two worlds are joined by a door, which is given hours", async ({ edit, viewer }) => {
  const town = await edit(DALE, { world: "lane" });
  await town.press("Map");
  await town.press("Add door");
  await viewer.clickMap("lane/13,2");
  await viewer.world.selectOption("inn");
  await viewer.clickMap("inn/door");
  await town.press("Add hours");
  await town.type("Shuts", "22");
  await town.pick("Add a test: When", "weekend");
  const door =
    '{"id": "lane_to_inn", "from": "lane/13,2", "to": "inn/door", "hours": [{"when": "weekend", "from": "09:00", "to": "22:00"}]}';
  await town.expectChanges(inTown(['"idler"}]\n', `"idler"}],\n  "portals": [\n    ${door}]\n`]));
  await viewer.world.selectOption("lane");
  await viewer.clickMap("lane/13,2");
  await town.press("Delete door");
  await town.expectChanges(inTown(['"idler"}]\n', '"idler"}],\n  "portals": []\n']));
});

test("walls are painted into the rows, and walks go round them as they are drawn", async ({ edit, page, viewer }) => {
  const town = await edit(DALE, { npc: "ada" });
  await town.press("Map");
  await town.press("Wall");
  await town.hold(await viewer.pixelOf("lane/7,0"), await viewer.pixelOf("lane/7,1"));
  await expect(page.locator('#strip-day [data-tip^="06:00–06:14"]')).toBeVisible();
  await town.expectChanges();
  await page.mouse.up();
  const rows = (first, second) =>
    inTown([
      '"....................", // the north side\n      "...................."',
      `"${first}", // the north side\n      "${second}"`,
    ]);
  await town.expectChanges(rows(".......#............", ".......#............"));
  await viewer.clickMap("lane/well");
  await expect(viewer.toast).toContainText("nobody can stand at lane/10,0");
  await town.press("Floor");
  await viewer.clickMap("lane/7,1");
  await town.expectChanges(rows(".......#............", "...................."));
});

test("a Tiled map is not rewritten, but the town can give it more places", async ({ edit, viewer }) => {
  const map = `<map orientation="orthogonal" width="6" height="2" tilewidth="8" tileheight="8"><objectgroup name="places"><object id="1" name="gate" type="place" x="4" y="4"><point/></object></objectgroup></map>`;
  const town = await edit({
    "town.json": '{"format": 1, "maps": [{"tiled": "yard.tmx", "places": [{"type": "place"}]}]}',
    "yard.tmx": map,
  });
  await town.press("Map");
  await expect(viewer.panel).toContainText(/No painting: this comes from .*yard\.tmx; edit it in Tiled/);
  await town.drag(await viewer.pixelOf("yard/gate"), await viewer.pixelOf("yard/2,0"));
  await expect(viewer.toast).toContainText("edit it in Tiled");
  for (const [name, cell] of [
    ["pump", "yard/4,1"],
    ["shed", "yard/5,0"],
  ]) {
    await town.press("Add place");
    await viewer.clickMap(cell);
    await town.type("Name of the place", name);
  }
  await town.drag(await viewer.pixelOf("yard/pump"), await viewer.pixelOf("yard/3,1"));
  await town.expectChanges(
    inTown(["}]}]}", '}]}], "worlds": [\n  {"id": "yard", "places": {"pump": [3, 1], "shed": [5, 0]}}]}']),
  );
});
