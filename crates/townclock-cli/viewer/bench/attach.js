// What a long game costs an attached viewer. The player moves in every frame, at 60 a second. In the last
// minute she has a companion, who replans each time.
//
// Run it with `cargo xtask bench-viewer`, which builds the game.

import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout } from "node:timers/promises";

import { startGame } from "../tests/support/game.js";
import { MILLBROOK, root, startViewer } from "../tests/support/programs.js";

const [FRAMES_A_MINUTE, DAY, POLLS] = [3600, 86_400_000, 40];

/** Millbrook with its cast so many times over. The copies walk between its places. */
function town(folder, times) {
  cpSync(path.join(root, MILLBROOK), folder, { recursive: true });
  const places = ["town/fountain", "bakery/oven", "town/ford", "mine/face", "town/cart"];
  const blocks = (index) =>
    [6, 9, 12, 15, 19].map((hour, stop) => ({ from: `${hour}:${10 + (index % 50)}`, at: places[(index + stop) % 5] }));
  const npcs = Array.from({ length: 13 * (times - 1) }, (_, index) => ({
    id: `extra${index}`,
    schedules: [{ blocks: blocks(index) }],
  }));
  writeFileSync(path.join(folder, "npcs/extras.json"), JSON.stringify({ npcs }));
  return folder;
}

/** One game second passes in each frame. */
function frame(number) {
  const to = `${Math.floor(number / 86_400) + 1} ${new Date((number % 86_400) * 1000).toISOString().slice(11, 19)}`;
  const x = 30 + 8 * Math.sin(number / 200);
  return [
    { op: "advance", to },
    { op: "place", id: "player", at: `town/${x.toFixed(4)},20` },
  ];
}

async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

const median = (times) => times.toSorted((a, b) => a - b)[times.length >> 1].toFixed(1);
const mebibytes = (pid) => Math.round(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1] / 1024);

async function measure(folder, minutes) {
  const game = await startGame(folder);
  await game.play({ op: "create", id: "player", at: "town/30,20" });
  let played = 0;
  const play = (count) => game.play(...Array.from({ length: count }, () => frame(++played)).flat());
  for (let minute = 1; minute < minutes; minute++) await play(FRAMES_A_MINUTE);
  await game.play({ op: "override", npc: "bram", source: "quest", at: { with: "player" } });
  await play(FRAMES_A_MINUTE);

  const viewer = await startViewer(`--attach=${game.port}`);
  let status;
  const catchUp = async () => {
    do status = await (await setTimeout(5).then(() => fetch(`${viewer.url}api/status`))).json();
    while (status.game.play?.now !== played * 1000);
  };
  const ask = async (question) => {
    const scenario = { game: { epoch: status.game.play.epoch, version: 0 } };
    const body = JSON.stringify({ revision: status.revision, scenario, question });
    const answer = await (await fetch(`${viewer.url}api/ask`, { method: "POST", body })).text();
    if (/^\{"(error|stale)"/.test(answer)) throw new Error(answer);
  };
  const frameAt = (time) => ask({ frames: { day: Math.floor(time / DAY) + 1, times: [time % DAY] } });
  const attaching = await timed(catchUp);
  const [frames, days, scrubs] = [[], [], []];
  for (let poll = 0; poll < POLLS; poll++) {
    await play(6).then(catchUp);
    frames.push(await timed(() => frameAt(played * 1000)));
    days.push(await timed(() => ask({ day: { day: Math.floor(played / 86_400) + 1 } })));
  }
  for (let step = POLLS; step > 0; step--) {
    const time = Math.floor((played * 1000 * step) / (POLLS + 1));
    scrubs.push(await timed(() => frameAt(time).then(() => ask({ moment: { time, npc: "bram" } }))));
  }
  const memory = [game.pid, viewer.pid].map(mebibytes);
  await viewer.stop();
  await game.quit();
  return [(attaching / 1000).toFixed(1), ...[frames, days, scrubs].map(median), ...memory];
}

console.log(
  "| NPCs | Played | Attaching, s | A new frame, ms | The day, ms | Scrubbing back with Why, ms | Game, MiB | Viewer, MiB |",
);
console.log("|--:|---|--:|--:|--:|--:|--:|--:|");
for (const times of [1, 10]) {
  const folder = town(mkdtempSync(path.join(tmpdir(), "townclock-")), times);
  for (const minutes of [1, 60])
    console.log(`| ${[13 * times, `${minutes} min`, ...(await measure(folder, minutes))].join(" | ")} |`);
  rmSync(folder, { recursive: true });
}
