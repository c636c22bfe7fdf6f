// Answers scripts through the package, so that its answers can be compared with the library's.
// Its arguments are TOWN SCRIPT, any number of times.

import { readFileSync } from "node:fs";
import { Content, Town, TownclockError } from "townclock";

const MOMENTS = ["time", "start", "end", "from", "to", "until", "opens", "shuts"];
const SCRIPT_KEYS = { inInventoryOf: "in" };
const camel = (key) => key.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
const snake = (key) => SCRIPT_KEYS[key] ?? key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
const axes = (numbers, count) => (count ? [...numbers].slice(0, count) : null);

/** Any answer as a script shows it. */
function shown(town, value) {
  if (Array.isArray(value)) return value.map((item) => shown(town, item));
  if (value === null || typeof value !== "object") return value;
  const field = ([key, item]) => {
    if (key === "meta" || key === "values") return [key, item];
    if (key === "once") return [key, item || null];
    return [
      snake(key),
      MOMENTS.includes(key) && typeof item === "number" ? town.formatMoment(item) : shown(town, item),
    ];
  };
  return Object.fromEntries(Object.entries(value).map(field));
}

function play(town, op, line) {
  const { id, npc, hold, at } = line;
  const without = (...keys) => Object.fromEntries(Object.entries(line).filter(([key]) => !keys.includes(key)));
  const isNpc = () => town.npcs().includes(id);
  const drift = () => isNpc() && town.drift(id) && axes(town.drift(id), town.status(id).position?.length);
  const drawn = ({ id, world, position, offset, dimensions, state, facing, animation, visible }) => ({
    id,
    world,
    position: axes(position, dimensions),
    state,
    facing,
    animation,
    visible,
    offset: offset.some(Boolean) ? axes(offset, dimensions) : null,
  });
  // These are the ops that JavaScript spells otherwise than scripts do.
  const ops = {
    where: () => ({
      ...town.status(id),
      inventory: town.inventory(id),
      holds: isNpc() ? town.holds(id) : [],
      drift: drift() || null,
    }),
    day: () => ({ steps: town.day(npc) }),
    get: () => (id ? { values: town.fields(id) } : { values: town.facts(), time: town.now, story: town.activeBeats() }),
    set: () => (id ? town.setFields(id, line.values) : town.setFacts(line.values)),
    route: () => town.route(line.from, line.to, npc, line.time) ?? { legs: [] },
    portal: () => town.portal(id, npc),
    patch_content: () => ({ content: town.patchContent(id) }),
    why: () => town.why(npc, line.time),
    find: () => ({ found: town.find(line) }),
    override: () =>
      town.setOverride(npc, line.source, without("npc", "source", "from", "until"), {
        from: line.from,
        until: line.until,
      }),
    clear: () => ({ cleared: town.clearOverride(npc, line.source) }),
    interrupt: () => town.interrupt(npc, { name: hold, ...without("npc", "hold") }),
    release: () => (at ? town.releaseAt(npc, hold ?? "default", at) : town.release(npc, hold)),
    observe: () => town.observe(id, without("id")),
    unfollow: () => town.follow(npc, false),
    puppets: () => ({ puppets: town.puppets().map(drawn), dots: town.dots() }),
    create: () => ({ id: town.create({ ...without("to"), ...(line.to && { in: line.to }) }) }),
    place: () => (town.place(id, at), { id, drift: drift() || null }),
    remove: () => (town.remove(id), { id }),
    face: () => town.face(npc, line.toward ?? line.facing),
    give: () => (town.give(id, line.to), { id }),
    save: () => ({ data: Buffer.from(town.save()).toString("hex") }),
    load: () => town.load(Buffer.from(line.data, "hex")),
  };
  if (op in ops) return ops[op]();
  const method = town[camel(op)];
  const names = String(method)
    .match(/\((.*?)\)/)[1]
    .split(",")
    .map((parameter) => parameter.split("=")[0].trim());
  return {
    [op]: method.apply(
      town,
      names.map((name) => line[snake(name)]),
    ),
  };
}

function answer(town, { op, ...line }) {
  delete line.expect;
  try {
    return shown(town, { ...play(town, op, line), ok: true, events: town.takeEvents() });
  } catch (error) {
    if (!(error instanceof TownclockError)) throw error;
    return { ok: false, error: error.message };
  }
}

for (let index = 2; index < process.argv.length; index += 2) {
  const town = new Town(await Content.open(process.argv[index]));
  const lines = readFileSync(process.argv[index + 1], "utf8")
    .split("\n")
    .filter((text) => text.startsWith("{"));
  console.log(lines.map((text) => JSON.stringify(answer(town, JSON.parse(text)))).join("\n"));
}
