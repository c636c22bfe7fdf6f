// Sending edits, one after another, with the token that lets this page write.

/** @import { TownChange } from "./types.js" */
import { clearToast, toast } from "../floating.js";
import { causeOf, post, status, takeStatus, whileWaiting } from "../server.js";
import { passing, redraw } from "../view.js";
import { askWhom } from "./sharing.js";

const STORED = "townclock-editor";

/** @type {{token?: string, session?: string, into?: string | null}} It lasts as long as this tab. */
const kept = JSON.parse(sessionStorage.getItem(STORED) ?? "{}");
/** @type {Set<string>} What the user has said to change for everyone, without being asked again. */
const agreed = new Set();
/** @type {Promise<unknown>} */
let queue = Promise.resolve();
/** How many edits have ended, made or not. A form then shows what the files hold again. */
export let attempts = 0;

export const canWrite = () => !!status.editing && status.editing.session === kept.session;

/** The mod that edits go to. With mods, it is the last until the user chooses otherwise. */
export function into() {
  const mods = status.editing?.mods ?? [];
  return kept.into === null || mods.includes(kept.into ?? "") ? (kept.into ?? null) : (mods.at(-1) ?? null);
}

/** @param {Partial<typeof kept>} values */
export function keep(values) {
  sessionStorage.setItem(STORED, JSON.stringify(Object.assign(kept, values)));
  redraw();
}

/** Takes the key out of the address, so that no bookmark or shared link has it. */
export function startSession() {
  const unlock = () => {
    const parts = new URLSearchParams(location.hash.slice(1));
    const key = parts.get("key");
    if (key === null) return;
    parts.delete("key");
    history.replaceState(history.state, "", `#${parts}`);
    post("api/unlock", key).then(
      ({ token, session }) => token && keep({ token, session }),
      (error) => toast(causeOf(error)),
    );
  };
  addEventListener("popstate", unlock);
  unlock();
}

/** @param {object} request */
export const send = (request) =>
  post("api/edit", JSON.stringify(request), { headers: { "Townclock-Token": kept.token ?? "" } });

/**
 * Runs some work after all that went before it, and shows why it failed.
 * @param {() => Promise<boolean>} work
 */
function inTurn(work) {
  const done = whileWaiting(() => queue.then(clearToast).then(work))
    .catch((error) => void toast(`Not changed: ${causeOf(error)}`))
    .then((isMade) => {
      attempts++;
      passing.triedDay = isMade ? passing.triedDay : null;
      redraw();
      return !!isMade;
    });
  queue = done;
  return done;
}

/**
 * Makes a change in the town's files, and says whether it did.
 * @param {string} label Its name under Undo.
 * @param {TownChange | (() => Promise<TownChange>)} change A function is called once the edits before it are made.
 * @param {() => void} [then] Is called before the next edit.
 */
export function save(label, change, then) {
  return inTurn(async () => {
    const own = typeof change === "function" ? await change() : change;
    const isMade = await write(label, { change: own }, own.npc);
    if (isMade) then?.();
    return isMade;
  });
}

/**
 * @param {string} label
 * @param {[finding: number, fix: number]} fix
 * @param {string} [npc]
 */
export function saveFix(label, fix, npc) {
  const revision = status.revision;
  return inTurn(() => write(label, { fix }, npc, revision));
}

/**
 * @param {string} label
 * @param {object} what
 * @param {string} [npc]
 */
async function write(label, what, npc, revision = status.revision) {
  const edit = { revision, into: into(), what, label, for_everyone: [...agreed], for_her_only: false };
  for (;;) {
    const answer = await send({ edit });
    if (!answer.shared) return takeStatus(answer.status);
    const reply = await askWhom(answer.shared, npc);
    if (!reply) return false;
    if (reply === "her") edit.for_her_only = true;
    else edit.for_everyone.push(answer.shared.what);
    if (reply === "always") agreed.add(answer.shared.what);
  }
}

/** @param {"undo" | "redo"} direction */
export function step(direction) {
  return inTurn(async () => {
    const label = status.editing?.[direction];
    if (!label) return false;
    takeStatus((await send({ step: direction })).status);
    toast(`${direction === "undo" ? "Undone" : "Redone"}: ${label}`);
    return true;
  });
}

export const writeStarter = () => inTurn(async () => takeStatus((await send({ starter: {} })).status));
