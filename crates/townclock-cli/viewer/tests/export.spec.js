import { expect, test } from "./support/fixtures.js";
import { MILLBROOK, at, call, scriptOf, whatIf } from "./support/programs.js";
import { ring } from "./support/towns.js";

const without = (script, pattern) =>
  script
    .split("\n")
    .filter((line) => !pattern.test(line))
    .join("\n");

test("an override, a fact and a block export as a script that plays the same day", async ({
  page,
  viewer,
  millbrook,
  write,
}) => {
  await viewer.open(millbrook, { day: 2, time: at("10:00"), tab: "whatif", npc: "mira" });
  await page.getByRole("switch", { name: "bridge_out" }).click();
  await viewer.settle();
  await page.getByLabel("Cell to block").fill("town/33,10");
  await viewer.button("Block").click();
  await viewer.button("Pick the place on the map").click();
  await viewer.clickMap("town/barley");
  await page.getByLabel("Activity").fill("glean");
  await viewer.button("Put in").click();
  await expect(page.locator("#chips")).toHaveText("3 what-ifs");
  await expect(viewer.lane("mira").locator(".bar.performing[data-source=quest]")).toHaveAttribute(
    "data-tip",
    /–12:00 glean at town\/barley/,
  );
  await viewer.setClock("10:15");

  const script = await viewer.exportScript();
  const inView =
    /"2 10:15"}\n.*"id":"mira","expect":{"state":"walking","world":"town",.*"place":"town\/barley",.*"source":"quest".*\n/.exec(
      script,
    );
  expect(inView).not.toBeNull();
  expect(call(["run", MILLBROOK], script).status).toBe(0);
  const ids = Object.keys(await viewer.positions());
  const upToIt = script.slice(0, inView.index + inView[0].length);
  const played = call(["run", MILLBROOK], upToIt + scriptOf(...ids.map((id) => ({ op: "where", id }))));
  expect([played.status, played.stderr]).toEqual([0, ""]);
  const npcs = played.stdout
    .trim()
    .split("\n")
    .slice(-ids.length)
    .map((line) => JSON.parse(line));
  await viewer.expectPositions(npcs);

  await viewer.button("Undo all").click();
  await page.locator("#file").setInputFiles(write("what-if.jsonl", script));
  await expect(page.locator("#chips")).toHaveText("what-if.jsonl");
  await viewer.button("The day after").click();
  await viewer.setClock("10:15");
  await viewer.expectPositions(npcs);
});

test("an exported script fails without any one of its what-ifs, with nobody selected", async ({
  viewer,
  millbrook,
}) => {
  const changes = [
    whatIf({ op: "set", values: { weather: "rain" } }),
    whatIf({ op: "block", at: "town/33,10" }),
    whatIf({ op: "block", at: "mine/pool" }, at("07:00")),
    whatIf({ op: "set", id: "ines", values: { hearts: 1 } }, at("08:00")),
    whatIf({ op: "override", npc: "mira", source: "quest", at: "town/barley" }, at("34:00")),
  ];
  await viewer.open(millbrook, { tab: "whatif", changes });
  const script = await viewer.exportScript();
  expect(call(["run", MILLBROOK], script).status).toBe(0);
  const inputs = script.split("\n").filter((line) => /^{"op":"(set|block|override)"/.test(line));
  expect(inputs).toHaveLength(changes.length);
  for (const line of inputs) {
    const { status, stderr } = call(["run", MILLBROOK], script.replace(line, ""));
    expect([status, stderr], line).toEqual([1, expect.stringContaining("expected")]);
  }
});

test("an exported script expects the detour itself", async ({ viewer, serve }) => {
  const { url, file } = await serve(ring());
  await viewer.open(url, { time: at("09:03") });
  const [, side] = (await viewer.positions()).ann.at;
  await viewer.open(url, {
    time: at("20:00"),
    tab: "whatif",
    changes: [whatIf({ op: "block", at: `yard/2,${side}` })],
  });
  const script = without(await viewer.exportScript(), /"op":"route"/);
  expect(call(["run", file], script).status).toBe(0);
  expect(call(["run", file], without(script, /"op":"block"/)).stderr).toContain("expected `position[1]`");
});
