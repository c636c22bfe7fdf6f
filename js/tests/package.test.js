// What no script can show: wrong calls, lifetimes, and where files come from.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { Content, Town, TownclockError } from "townclock";
import * as slim from "townclock/slim";

import { serve } from "./server.js";

const millbrook = await Content.open("millbrook");
const slimMillbrook = await slim.Content.open(new URL("../millbrook", import.meta.url));
const refusal = (kind, cause) => (error) => {
  assert(error instanceof TownclockError && error.kind === kind && error.message.includes(cause), error);
  return true;
};

function morning(content = millbrook) {
  const town = new Town(content);
  town.jump("1 07:00");
  town.observe("player", "town");
  return town;
}

test("a wrong call throws with its cause, and changes nothing", () => {
  const town = morning();
  const hash = town.hash();
  for (const [kind, cause, call] of [
    ["unknown-name", "did you mean `mira`", () => town.status("myra")],
    ["bad-value", "`id` is missing", () => town.status()],
    ["bad-value", "`id` is a string, not 7", () => town.status(7)],
    ["bad-value", "cannot be read", () => town.status("\ud800")],
    ["past", "", () => town.advance(0)],
    ["bad-value", "NaN", () => town.advance(town.now + undefined)],
    ["bad-value", "", () => town.advance(1e300)],
    ["bad-value", "advanceMinutes", () => town.advance(town.now + 1000 / 60)],
    ["bad-value", "not -1", () => town.advanceMinutes(-1)],
    [
      "bad-value",
      "`position` is an array of two or three numbers",
      () => town.place("kite", { world: "town", position: [1] }),
    ],
    ["bad-value", "unknown field `radus`", () => town.observe("eye", { world: "town", position: [1, 1], radus: 3 })],
    ["bad-value", "`position` is missing", () => town.observe("eye", { world: "town", radius: 3 })],
    ["bad-value", "`minutes` is a whole number", () => town.interrupt("mira", { minutes: -1 })],
    ["bad-value", "Map", () => town.setFacts(new Map([["weather", "rain"]]))],
    ["bad-value", "`weather` is true, false, a number or a string", () => town.setFacts({ weather: ["rain"] })],
    ["unknown-name", "unknown source `qest`", () => town.setOverride("mira", "qest", "town/cart")],
    ["bad-value", "`find` takes", () => town.find({ npc: "mira" })],
    ["bad-value", "Uint8Array", () => town.load("a save")],
    ["bad-save", "", () => town.load(town.save().slice(9))],
    ["bad-value", "`snapshot` comes from", () => town.restore({})],
    ["bad-value", "await it", () => new Town(Promise.resolve(millbrook))],
    ["bad-value", "unknown field `sead`", () => new Town(millbrook, { sead: 1 })],
    ["refused", "Content.open", () => new Content()],
  ]) {
    assert.throws(call, refusal(kind, cause));
  }
  assert.equal(town.hash(), hash);
});

test("what is freed throws, and what was made from it goes on", async () => {
  const town = morning();
  const [clone, snapshot, hash] = [town.clone(), town.snapshot(), town.hash()];
  town.free();
  town.free();
  assert.throws(() => town.puppets(), refusal("refused", "freed"));
  assert.throws(() => town.now, refusal("refused", "freed"));
  clone.jump("2 12:00");
  clone.restore(snapshot);
  assert.equal(clone.hash(), hash);
  const stranger = morning(await Content.open("millbrook/town.json"));
  assert.throws(() => stranger.restore(snapshot), refusal("refused", "other content"));
  assert.throws(() => clone.reload(slimMillbrook), refusal("refused", "another build"));
  snapshot.free();
  assert.throws(() => clone.restore(snapshot), refusal("refused", "freed"));
});

test("puppets are as a fresh town has them in every frame, and each keeps its object", () => {
  const town = morning();
  let [before, newcomers] = [new Map(), 0];
  for (let frame = 0; frame < 400; frame++) {
    town.advanceMinutes(1.01);
    const [puppets, fresh] = [town.puppets(), town.clone()];
    assert.deepEqual(puppets, fresh.puppets());
    assert.deepEqual(
      [...town.positions],
      puppets.flatMap((puppet) => [...puppet.position]),
    );
    for (const puppet of puppets) assert.equal(before.get(puppet.id) ?? puppet, puppet);
    newcomers += puppets.filter((puppet) => !before.has(puppet.id)).length;
    before = new Map(puppets.map((puppet) => [puppet.id, puppet]));
    fresh.free();
  }
  assert(newcomers > 15);
});

test("options, saves, dates and recordings carry over", () => {
  const town = new Town(millbrook, { seed: 2n ** 64n - 1n, facts: { weather: "rain" } });
  town.startRecording();
  town.jump("3 09:40");
  while (town.prepare(5));
  const { town: loaded, report } = Town.fromSave(millbrook, town.save());
  assert.deepEqual([loaded.hash(), loaded.fact("weather"), report.contentChanged], [town.hash(), "rain", false]);
  assert.deepEqual([town.date().weekday, town.date().millisSinceMidnight], ["Wed", 580 * 60_000]);
  assert(town.stopRecording().includes(town.hash()));
  assert.deepEqual(millbrook.check().issues, []);
});

test("the clock keeps its pace at any frame rate", () => {
  const town = morning();
  const start = town.now;
  for (let frame = 0; frame < 6001; frame++) town.advanceMinutes(0.4 / 60_000);
  assert.equal(town.now - start, 2400);
});

test("a reload plays on with the same observers", async () => {
  const lane = (x) =>
    Content.fromJson({
      format: 1,
      worlds: [{ id: "lane", grid: { rows: ["....."] } }],
      npcs: [{ id: "ann", schedules: [{ blocks: [{ from: "08:00", at: `lane/${x},0` }] }] }],
    });
  const [town, changed] = [new Town(await lane(1)), await lane(4)];
  town.observe("player", "lane");
  assert(town.puppets()[0].position[0] === 1 && town.reload(changed).contentChanged && town.content === changed);
  town.advanceMinutes(24 * 60);
  assert.equal(town.puppets()[0].position[0], 4);
});

test("files in memory may be named as Windows or a bundler lists them", async () => {
  const town = new TextEncoder().encode('{"format": 1, "include": "w/*.json"}').buffer;
  const files = new Map([
    ["./t/town.json", town],
    ["t\\w\\a.json", '{"id": "a", "places": ["bar"]}'],
  ]);
  assert.deepEqual((await Content.read(files, "t")).worlds, ["a"]);
});

test("a town on a web server is the town on the disk", async (context) => {
  const server = await serve(".");
  context.after(server.stop);
  const files = readdirSync("millbrook", { recursive: true });
  const fetched = await slim.Content.fetch(`${server.url}millbrook`, { files });
  assert.equal(morning(fetched).hash(), morning().hash());
  await assert.rejects(Content.fetch(`${server.url}millbrook/town.json`), refusal("bad-content", "the town's `files`"));
  await assert.rejects(Content.fetch(`${server.url}nowhere/`), refusal("bad-content", "there is no file `town.json`"));
  await assert.rejects(
    Content.fetch(`${server.url}app/town.json`),
    refusal("bad-content", "there is no file `town.json`"),
  );
});

test("mods load from the disk, a web server and memory, and their errors name them", async (context) => {
  const server = await serve(".");
  context.after(server.stop);
  const opened = await Content.open("millbrook", { mods: ["millbrook/mods/newcomer"] });
  const files = readdirSync("millbrook", { recursive: true });
  const fetched = await Content.fetch(`${server.url}millbrook`, { files, mods: ["mods/newcomer"] });
  assert.deepEqual([opened.mods, morning(opened).status("nell").world], [["newcomer"], "apiary"]);
  assert.equal(morning(fetched).hash(), morning(opened).hash());
  const broken = { "town.json": '{"format": 1}', "m/mod.json": '{"id": "hut", "needs": "barn"}' };
  const { issues } = await Content.read(broken, "town.json", { mods: ["m"] }).catch((error) => error);
  assert.deepEqual([issues[0].file, issues[0].mod], ["m/mod.json", "hut"]);
});

test("a patch that is refused comes with its issues", () => {
  const shed = { portals: [{ from: "town/fountain", to: "shed/door" }] };
  assert.throws(
    () => morning().patch("shed", shed),
    ({ issues }) => issues[0].code === "unknown-name",
  );
});

test("a town's errors come with their places", async () => {
  const town = '{"format": 1, "encoding": "windows-1251", "include": "w/*.json"}';
  const read = (world) => Content.read({ "town.json": town, "w/é.json": world });
  assert.deepEqual((await read('{"id": "é", "places": ["bar"]}')).worlds, ["é"]);
  const { issues } = await read('{"id": "é",\n "places": 7}').catch((error) => error);
  assert.deepEqual([issues[0].file, issues[0].line], ["w/é.json", 2]);
  const scratched = {
    read: (path) => (path === "town.json" ? town : Promise.reject(new Error("scratched"))),
    list: () => ["a.json"],
  };
  await assert.rejects(Content.read(scratched), refusal("bad-content", "cannot read `w/a.json`: scratched"));
});

test("only the full build reads Tiled's maps", async () => {
  const files = {
    "town.json": '{"format": 1, "maps": [{"tiled": "yard.tmj"}]}',
    "yard.tmj": JSON.stringify({
      type: "map",
      orientation: "orthogonal",
      width: 1,
      height: 1,
      tilewidth: 8,
      tileheight: 8,
      layers: [],
      tilesets: [],
    }),
  };
  assert.deepEqual((await Content.read(files)).worlds, ["yard"]);
  await assert.rejects(slim.Content.read(files), refusal("bad-content", "lacks"));
});
