// A real game in a process of its own: the crate's example `scripted_game`, which serves its town and plays what it is sent.

import { spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { createInterface } from "node:readline";

import { binary, root } from "./programs.js";

export async function startGame(town, port = 0, ...mods) {
  const program = path.join(path.dirname(binary), "examples/scripted_game");
  const child = spawn(program, [town, port, ...mods], { cwd: root, stdio: ["pipe", "pipe", "inherit"] });
  const [ended, answers] = [once(child, "exit"), createInterface(child.stdout)[Symbol.asyncIterator]()];
  const next = async () => JSON.parse((await answers.next()).value);
  return {
    pid: child.pid,
    port: await next(),
    /** Returns the last line's answer. */
    async play(...lines) {
      child.stdin.write(lines.map((line) => `${JSON.stringify(line)}\n`).join(""));
      let answer;
      for (const line of lines) {
        answer = await next();
        if (!answer.ok) throw new Error(`${JSON.stringify(line)}: ${answer.error}`);
      }
      return answer;
    },
    async newGame() {
      child.stdin.write("new\n");
      await next();
    },
    async quit() {
      child.stdin.end();
      await ended;
    },
  };
}
