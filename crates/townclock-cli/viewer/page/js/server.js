// Asking the server, which asks the library.

/** @import { GameStatus, Issue, Scenario } from "./types.js" */
import { copyOf, keepCopy } from "./copies.js";
import { redraw } from "./view.js";

const POLL_MILLIS = 600;
const GAME_POLL_MILLIS = 100;
/** As a game is played, a whole day is asked for again at most this often, and for a sixth of the time at most. */
const [LEAST_RENEWAL_MILLIS, PAUSE_A_RENEWAL] = [1000, 5];
/** A game's map stays the same within an epoch. */
const MAP_QUESTIONS = ["town", "cells", "art"];
const FILE_BYTES = 64 * 2 ** 20;
const GONE = "The viewer has stopped. Start `townclock view` again, and this page will carry on.";

/** How the town's files stand. */
export const status = {
  /** @type {string | null} Of the last town that could be read. */
  revision: null,
  /** @type {Issue[]} */
  errors: [],
  /** @type {{errors: number, npcs: string[]} | null} Set if errors leave some of that town's schedules out. */
  leftOut: null,
  /** @type {GameStatus | null} Set if the viewer is attached to a game. */
  game: null,
  /** @type {{session: string, undo: string | null, redo: string | null, mods: string[], isEmptyFolder: boolean} | null} Unless it is read-only. */
  editing: null,
  isKnown: false,
  isGone: false,
};

/** How many files have been opened. A question that was refused may have an answer after another is. */
let uploads = 0;
let editsMade = 0;
/** How often the town has changed by other means than this page's edits, which leave the maps of editors alone. */
export let readings = 0;
let waiting = 0;
export const isWaiting = () => waiting > 0 || !status.isKnown;

/** The town was reloaded under a question. It is asked again once the page has the new one. */
class Stale extends Error {}

export async function watchStatus() {
  await readStatus();
  setTimeout(watchStatus, status.game && !status.isGone ? GAME_POLL_MILLIS : POLL_MILLIS);
}

async function readStatus() {
  const [before, edits] = [JSON.stringify(status), editsMade];
  try {
    const answer = await (await fetch("api/status")).json();
    // It may be from before an edit that has been answered meanwhile.
    if (edits !== editsMade) return;
    if (answer.revision !== status.revision) readings++;
    assignStatus(answer);
  } catch {
    status.isGone = true;
  }
  if (JSON.stringify(status) !== before || status.game) redraw();
}

/** @param {Partial<typeof status>} answer */
function assignStatus(answer) {
  if (JSON.stringify(answer.errors) === JSON.stringify(status.errors)) delete answer.errors;
  Object.assign(status, answer, { isKnown: true, isGone: false });
}

/**
 * Takes the status that an edit has led to.
 * @param {Partial<typeof status>} answer
 */
export function takeStatus(answer) {
  editsMade++;
  assignStatus(answer);
  return true;
}

/**
 * Marks the page as busy until some work is done, and then draws it.
 * @template Result
 * @param {() => Promise<Result>} work
 */
export async function whileWaiting(work) {
  waiting++;
  document.body.ariaBusy = "true";
  try {
    return await work();
  } finally {
    waiting--;
    redraw();
  }
}

/**
 * @param {string} path
 * @param {BodyInit} body
 * @param {RequestInit} [options]
 * @param {boolean} [isSecondTry]
 * @returns {Promise<any>} JSON, or an `ArrayBuffer`.
 */
export function post(path, body, options, isSecondTry = false) {
  return whileWaiting(async () => {
    const response = await fetch(path, { method: "POST", body, ...options }).catch(() =>
      Promise.reject(new Error(GONE)),
    );
    if (!response.ok) throw new Error(await response.text());
    if (response.headers.get("Content-Type") !== "application/json") return response.arrayBuffer();
    const answer = await response.json();
    if (answer.stale) throw await readStatus().then(() => new Stale("The town has just been reloaded. Try again."));
    if (answer.missing_file && !isSecondTry && (await sendAgain(answer.missing_file)))
      return post(path, body, options, true);
    if (answer.error) throw new Error(answer.error);
    return answer;
  });
}

/**
 * @param {object} question
 * @param {Scenario} [scenario]
 */
const request = (question, scenario) => JSON.stringify({ revision: status.revision, scenario, question });

/**
 * @param {object} question
 * @param {Scenario} [scenario]
 */
export const ask = (question, scenario) => post("api/ask", request(question, scenario));

/**
 * @param {File} file
 * @returns {Promise<string>} The key by which a scenario names it.
 */
export async function upload(file) {
  if (file.size > FILE_BYTES) throw new Error("it is larger than 64 MiB");
  const bytes = await file.arrayBuffer();
  const { file: key } = await post("api/open", bytes);
  await keepCopy(key, bytes);
  uploads++;
  return key;
}

/** @type {Map<string, Promise<boolean>>} By key, so that the questions which miss one file send it once. */
const sending = new Map();

/**
 * Says whether the server has the file again.
 * @param {string} key
 */
function sendAgain(key) {
  const send = async () => {
    const bytes = await copyOf(key);
    return !!bytes && (await post("api/open", bytes)).file === key;
  };
  const sent = sending.get(key) ?? send().finally(() => sending.delete(key));
  sending.set(key, sent);
  return sent;
}

/** @param {unknown} error */
export const causeOf = (error) => (error instanceof Error ? error.message : String(error));

/**
 * The answer to a question that changes with the view. The last answer stays until the next has come.
 * @template Answer
 */
export class Query {
  /** @type {Answer | undefined} */
  value;
  /** @type {string | undefined} */
  error;
  /** When the wait for a fresh answer began. */
  since = 0;
  #wanted = "";
  #answered = "";
  #uploads = 0;
  /** @type {AbortController | undefined} */
  #flight;
  #queues;
  /** Of an answer about the game: the game's version, the answer's JSON, and when it may next be asked for. */
  #played = { version: 0, json: "", renewsAt: 0 };

  /** @param {boolean} [queues] Lets an outdated question finish, so that one which changes every frame gets answers. */
  constructor(queues = false) {
    this.#queues = queues;
  }

  /** The answer to the latest question, if it has come. */
  get fresh() {
    return this.#wanted === this.#answered ? this.value : undefined;
  }

  get isLoading() {
    return this.#wanted !== this.#answered;
  }

  /**
   * @param {object} question
   * @param {Scenario} [scenario]
   * @param {(answer: any) => Answer} [read]
   */
  want(question, scenario, read = (answer) => answer) {
    const body = request(question, scenario);
    if (body !== this.#wanted && !this.#queues) {
      this.#flight?.abort();
      [this.#flight, this.since] = [undefined, performance.now()];
    }
    if (this.error && this.#uploads !== uploads) this.expire();
    [this.#wanted, this.#uploads] = [body, uploads];
    const isPlayedOn = scenario?.game && !scenario.changes.length && !MAP_QUESTIONS.some((name) => name in question);
    const version = isPlayedOn ? status.game?.play?.version : undefined;
    // The last answer counts as fresh meanwhile, since it is only a moment old.
    const isOutdated =
      version !== undefined && version !== this.#played.version && performance.now() >= this.#played.renewsAt;
    if ((this.isLoading || isOutdated) && !this.#flight) void this.#send(body, read, version);
    return this.fresh;
  }

  /**
   * Takes an answer that came another way.
   * @param {Answer} value
   */
  take(value) {
    this.value = value;
    this.expire();
  }

  /** Has the next `want` ask again. */
  expire() {
    this.#answered = "";
  }

  /**
   * @param {string} body
   * @param {(answer: any) => Answer} read
   * @param {number} [version] That of the game, if the answer changes as it is played.
   */
  async #send(body, read, version) {
    const [flight, began] = [(this.#flight = new AbortController()), performance.now()];
    const outcome = await post("api/ask", body, { signal: flight.signal }).then(
      (answer) => ({ answer }),
      (error) => ({ error }),
    );
    if (flight.signal.aborted) return;
    this.#flight = undefined;
    if (version !== undefined) {
      const json =
        "answer" in outcome && !(outcome.answer instanceof ArrayBuffer) ? JSON.stringify(outcome.answer) : "";
      const isSame = json !== "" && json === this.#played.json && body === this.#answered;
      const pause = this.#queues ? 0 : Math.max(LEAST_RENEWAL_MILLIS, PAUSE_A_RENEWAL * (performance.now() - began));
      this.#played = { version, json, renewsAt: performance.now() + pause };
      // What shows the same value is not rebuilt under the pointer.
      if (isSame) return;
    }
    if ("answer" in outcome) [this.value, this.error] = [read(outcome.answer), undefined];
    else if (outcome.error instanceof Stale) return;
    else if (causeOf(outcome.error) !== GONE) [this.value, this.error] = [undefined, causeOf(outcome.error)];
    this.#answered = body;
  }
}
