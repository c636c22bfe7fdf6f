// The page attached to a real game, which is another process.

import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout } from "node:timers/promises";

import AxeBuilder from "@axe-core/playwright";

import { test as base, expect } from "./support/fixtures.js";
import { startGame } from "./support/game.js";
import { MILLBROOK, at, call, scriptOf, startViewer } from "./support/programs.js";

const test = base.extend({
  /** Starts games, and viewers that are attached to them. */
  running: async ({ page }, use) => {
    const [games, viewers] = [[], []];
    await use({
      game: async (...args) => games[games.push(await startGame(...args)) - 1],
      viewer: async (port) => viewers[viewers.push(await startViewer(`--attach=${port}`)) - 1].url,
    });
    await page.close();
    for (const viewer of viewers) await viewer.stop();
    for (const game of games) await game.quit();
  },
});

const advance = (to) => ({ op: "advance", to });
const list = (page, name) => page.getByRole("list", { name, exact: true }).getByRole("listitem");
const extras = (page) => page.evaluate(async () => (await import("/js/data.js")).frame.value?.extras);

async function attach(running, viewer, view, ...lines) {
  const game = await running.game(MILLBROOK);
  await game.play(...lines);
  await viewer.open(await running.viewer(game.port), view);
  return game;
}

test("the page follows the game's clock, and shows its facts, holds, overrides, entities and drift", async ({
  running,
  viewer,
  page,
}) => {
  await viewer.noteTexts();
  const player = { op: "create", id: "player", name: "You", at: "town/fountain" };
  const game = await attach(running, viewer, { tab: "game" }, advance("1 07:20"), player);
  await expect(viewer.clock).toHaveValue("07:20");
  await expect(viewer.button("Live")).toHaveAttribute("aria-pressed", "true");

  const { position } = await game.play(advance("1 07:40"), { op: "where", id: "bram" });
  await game.play(
    { op: "observe", id: "eye", world: "town" },
    { op: "place", id: "bram", at: `town/${position[0] - 3},${position[1]}` },
    { op: "place", id: "player", at: "town/33,22" },
    { op: "interrupt", npc: "jory", hold: "talk", force: true },
    { op: "override", npc: "ines", source: "quest", at: "town/ford", until: "1 12:00" },
    { op: "set", values: { weather: "rain" } },
    { op: "give", id: "locket", to: "player" },
  );
  await expect(viewer.clock).toHaveValue("07:40");
  await expect(list(page, "Holds")).toHaveText([/^Jory.* talk$/]);
  await expect(list(page, "Overrides")).toHaveText([/^Ines.* quest: town\/ford, until day 1, 12:00$/]);
  await expect(list(page, "Drift")).toHaveText(["Bram Alder 3.0 away"]);
  await expect(list(page, "Facts")).toContainText(["weather rain"]);
  await expect(list(page, "Entities")).toContainText(["You town/33,22", "Silver locket held by player"]);
  await expect.poll(() => viewer.texts("map")).toEqual(expect.arrayContaining(["You", "Red kite"]));
  expect(await viewer.colourAt("map", "town/33,22", [4, 0])).toBe(await viewer.colour("ink"));
  await expect(page.locator("#game-standing")).toHaveText("Game paused");
  expect((await new AxeBuilder({ page }).withTags(["wcag2a", "wcag2aa", "wcag21aa"]).analyze()).violations).toEqual([]);
  if (process.env.TOWNCLOCK_SHOTS) await page.screenshot({ path: `${process.env.TOWNCLOCK_SHOTS}/attaching.png` });

  await game.play(advance("1 07:50"));
  await expect(viewer.clock).toHaveValue("07:50");
  const ids = Object.keys(await viewer.positions());
  const answers = [];
  for (const id of ids) answers.push(await game.play({ op: "where", id }));
  await expect(() => viewer.expectPositions(answers)).toPass();

  await game.play({ op: "unobserve", id: "eye" }, { op: "place", id: "player", at: "bakery/oven" });
  await expect(viewer.world).toHaveValue("bakery");
  await expect(list(page, "Drift")).toHaveCount(0);
});

test("scrubbing back stops following and tells why, and L goes live again", async ({ running, viewer, page }) => {
  const quest = { op: "override", npc: "mira", source: "quest", at: "town/ford", activity: "wait" };
  const played = [advance("1 09:00"), quest, advance("1 10:00"), { op: "clear", npc: "mira", source: "quest" }];
  const game = await attach(running, viewer, { npc: "mira" }, ...played, advance("1 11:00"));
  await expect(viewer.clock).toHaveValue("11:00");
  await expect(viewer.answer).toHaveAttribute("data-source", "work");

  await page.getByRole("slider", { name: "Time of day" }).fill(String(9 * 60 + 30));
  await expect(viewer.button("Live")).toHaveAttribute("aria-pressed", "false");
  await expect(viewer.answer).toHaveAttribute("data-source", "quest");
  await game.play(advance("2 06:00"), { op: "interrupt", npc: "mira", hold: "talk", force: true });
  await expect(page.locator("#game-standing")).toContainText("day 2, 06:00");
  await expect(viewer.clock).toHaveValue("09:30");

  await page.keyboard.press("l");
  await expect(viewer.clock).toHaveValue("06:00");
  await expect(viewer.date).toContainText("Day 2");
  await expect(viewer.panel).toContainText("Held: talk");
  await viewer.button("Pause").click();
  await expect(viewer.button("Live")).toHaveAttribute("aria-pressed", "false");
  await viewer.setClock("15:00");
  await expect(page.locator("#game-standing")).toHaveText("Not played yet");
  await viewer.button("Live").click();
  await expect(viewer.clock).toHaveValue("06:00");
});

test("it stays live while the game runs over midnight, and people can be picked", async ({ running, viewer, page }) => {
  const game = await attach(running, viewer, {}, advance("1 23:57"), { op: "create", id: "player" });
  await expect(viewer.clock).toHaveValue("23:57");
  let isRunning = true;
  const frames = (async () => {
    for (let second = at("23:57") / 1000; isRunning; second++) {
      const to = `${second < 86_400 ? 1 : 2} ${new Date(second * 1000).toISOString().slice(11, 19)}`;
      await game.play(advance(to), { op: "place", id: "player", at: `town/${20 + (second % 100) / 10},20` });
      await setTimeout(16);
    }
  })();
  await expect(page.locator("#game-standing")).toHaveText("Game running");
  await expect(viewer.date).toContainText("Day 2");
  await viewer.panel.getByRole("button", { name: /Bram/ }).click();
  await expect(viewer.answer).toContainText("sleep");
  const shown = await viewer.clock.inputValue();
  await expect(viewer.clock).not.toHaveValue(shown);
  await expect(viewer.button("Live")).toHaveAttribute("aria-pressed", "true");
  isRunning = false;
  await frames;
});

test("a what-if is tried on what was played, and leaves the game alone", async ({ running, viewer, page, write }) => {
  const game = await attach(running, viewer, { tab: "game" }, advance("1 07:00"), { op: "remove", id: "kite" });
  await expect(list(page, "Entities")).toHaveCount(4);
  const { hash } = await game.play({ op: "hash" });
  const script = write("played.jsonl", `${await viewer.exportScript()}${scriptOf({ op: "hash", expect: { hash } })}`);
  expect(call(["run", MILLBROOK, script]).status).toBe(0);
  expect(await viewer.exportScript()).toMatch(/^\/\/ A game from/);

  await viewer.tab("What if");
  await page.getByRole("switch", { name: "bridge_out" }).check();
  await expect(viewer.whatIfs).toHaveCount(1);
  await expect(viewer.button("Live")).toHaveAttribute("aria-pressed", "false");
  expect(await game.play({ op: "hash" })).toMatchObject({ hash });
  await viewer.button("Live").click();
  await expect(viewer.whatIfs).toHaveCount(0);
  await expect(page.getByRole("switch", { name: "bridge_out" })).not.toBeChecked();
});

test("a load, new NPCs and buildings, a new game, quitting and starting again", async ({ running, viewer, page }) => {
  const game = await attach(running, viewer, { tab: "game" }, advance("1 08:00"), { op: "remove", id: "kite" });
  const { data } = await game.play(advance("1 09:00"), { op: "save" });
  const shed = { worlds: [{ id: "shed", grid: { rows: ["..."] } }] };
  const cat = { op: "create", id: "cat", schedules: [{ blocks: [{ from: "00:00", at: "shed/1,0" }] }] };
  await game.play(advance("1 12:00"), { op: "patch", id: "shed", content: shed }, cat, { op: "remove", id: "jory" });
  await expect.poll(async () => (await viewer.positions()).cat?.world).toBe("shed");
  expect((await viewer.positions()).jory.world).toBe(null);

  await game.play({ op: "load", data });
  await expect(viewer.clock).toHaveValue("09:00");
  await expect(viewer.panel.locator(".step")).toHaveText([/08:00remove kite/]);
  await expect.poll(async () => Object.keys(await viewer.positions())).not.toContain("cat");

  await viewer.setClock("08:30");
  await expect(viewer.button("Live")).toHaveAttribute("aria-pressed", "false");
  await game.newGame();
  await expect(viewer.clock).toHaveValue("00:00");
  await expect(viewer.panel.locator(".step")).toHaveCount(0);
  await game.play(advance("1 05:00"));
  await game.quit();
  await expect(page.locator("#game-bar")).toContainText("The game has ended.");
  await expect(viewer.clock).toHaveValue("05:00");

  const before = Object.keys(await viewer.positions()).length;
  const next = await running.game(MILLBROOK, game.port, `${MILLBROOK}/mods/newcomer`);
  await next.play(advance("3 10:00"));
  await expect(viewer.date).toContainText("Day 3");
  await expect(page.locator("#game-bar")).toBeHidden();
  await expect.poll(async () => Object.keys(await viewer.positions()).length).toBe(before + 1);
});

test("it says when the port has another version, another program, or no game yet", async ({
  running,
  viewer,
  page,
}) => {
  let greeting = "townclock game 0.0.9\n";
  const other = createServer((socket) =>
    socket
      .on("error", () => {})
      .resume()
      .end(greeting),
  ).listen(0, "127.0.0.1");
  await once(other, "listening");
  const { port } = other.address();
  await viewer.open(await running.viewer(port));
  const bar = page.locator("#game-bar");
  await expect(bar).toContainText("The game has Townclock 0.0.9, and this viewer is");
  greeting = "220 ready\r\n";
  await expect(bar).toContainText(`Port ${port} does not answer as a game does.`);
  await once(other.close(), "close");
  await expect(bar).toContainText(`Waiting for a game on port ${port}.`);
  if (process.env.TOWNCLOCK_SHOTS) await page.screenshot({ path: `${process.env.TOWNCLOCK_SHOTS}/waiting.png` });

  await (await running.game(MILLBROOK, port)).play(advance("1 10:15"));
  await expect(viewer.clock).toHaveValue("10:15");
  await expect(bar).toBeHidden();
  expect(call(["view", MILLBROOK, "--attach", String(port)]).stderr).toContain("cannot be used with");
});

test("an opened recording shows the player and a held NPC where they were", async ({
  millbrook,
  viewer,
  page,
  write,
}) => {
  const walk = [0, 1, 2].flatMap((step) => [
    advance(`1 09:0${step}`),
    { op: "place", id: "player", at: `town/${30 + step},20` },
    { op: "place", id: "jory", at: `town/${33 + step},20` },
  ]);
  const opening = [advance("1 08:59"), { op: "create", id: "player" }, { op: "interrupt", npc: "jory", force: true }];
  await viewer.open(millbrook);
  await viewer.openFile(write("walk.jsonl", scriptOf(...opening, ...walk)));
  await expect(viewer.panel.locator(".step")).toHaveCount(4);
  await expect(viewer.panel.locator(".step").last()).toHaveText(/place jory at town\/33,20, and 2 more moves$/);
  await viewer.setClock("09:01");
  expect((await extras(page)).entities[0]).toMatchObject({ id: "player", is_player: true, at: [31, 20, 0] });
  await viewer.expectPositions([{ id: "jory", world: "town", position: [34, 20] }]);
  await expect(list(page, "Holds")).toHaveText([/^Jory.* default$/]);
  await viewer.open(page.url().replace(/#.*/, ""), { time: at("09:01") });
  await expect.poll(() => extras(page)).toBeUndefined();
});
