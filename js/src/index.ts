import type { Issue } from "./arguments.js";
import { ReadContent } from "./content.js";

export * from "./common.js";

/** What `townclock check --json` prints. */
export interface CheckReport {
  issues: Issue[];
  schedules: { npc: string; schedule: string; blocks: number; covered_minutes: number; gap_minutes: number }[];
}

/** A town as its designers wrote it. Get one from `open`, `fetch`, `read` or `fromJson`. */
export class Content extends ReadContent {
  /** Where the wasm is loaded from. Set it before reading a town if your bundler puts the file elsewhere. */
  static wasm = new URL("./townclock.wasm", import.meta.url);

  /** Proves that the routines work, on every day and whatever the facts are. A large town may take seconds. */
  check(): CheckReport {
    return this.handle.call("check") as CheckReport;
  }
}
