// What is said over the map: broken files, long waits and prompts.

import { pickOnMap } from "./actions.js";
import { day, frame, isBeforeSave, opening, selected, town } from "./data.js";
import { byId, changeTest, fill, h, prose } from "./dom.js";
import { canWrite, writeStarter } from "./edit/session.js";
import { heat } from "./map/heat.js";
import { status } from "./server.js";
import { go, passing, redraw, view } from "./view.js";
import { count, evidence, origin } from "./words.js";

/** A shorter wait is not worth a word. */
const PATIENCE = 400;
const MOST_NAMED = 10;
const [errorsChanged, leftOutChanged, noteChanged] = [changeTest(), changeTest(), changeTest()];
let timer = 0;

export function drawNotices() {
  const refusal = opening.error ?? day.error;
  if (errorsChanged(status.errors, status.isGone, !town.value, refusal, status.editing?.isEmptyFolder, canWrite())) {
    const shown = trouble(refusal);
    byId("errors").hidden = !shown;
    byId("errors").classList.toggle("offer", !!status.editing?.isEmptyFolder);
    fill(byId("errors"), shown);
  }
  if (leftOutChanged(JSON.stringify(status.leftOut))) {
    byId("left-out").hidden = !status.leftOut;
    fill(byId("left-out"), status.leftOut && leftOut(status.leftOut));
  }
  const text = note();
  if (noteChanged(text)) {
    byId("map-note").hidden = !text;
    fill(
      byId("map-note"),
      text,
      passing.picking && h("button", { class: "link", click: () => pickOnMap(null) }, "Done"),
    );
  }
}

/** @param {{errors: number, npcs: string[]}} what */
function leftOut({ errors, npcs }) {
  const more = npcs.length > MOST_NAMED ? ` and ${npcs.length - MOST_NAMED} more` : "";
  return [
    h(
      "p",
      {},
      h("b", {}, `The town has ${count(errors, "error")}, so no game will load it.`),
      npcs.length > 0 && ` Days that are left out, in part or in full: ${npcs.slice(0, MOST_NAMED).join(", ")}${more}.`,
    ),
    h("button", { click: () => go({ tab: "check" }) }, "See the errors"),
  ];
}

/** @param {string | undefined} refusal */
function trouble(refusal) {
  if (status.isGone) {
    return [
      h("h2", {}, "The viewer has stopped"),
      h("p", {}, prose("Start `townclock view` again, and this page will carry on.")),
    ];
  } else if (status.editing?.isEmptyFolder) {
    return [
      h("h2", {}, "This folder is empty"),
      h("p", {}, "Begin with a small town: a green, a bakery, and a baker with three schedules."),
      canWrite()
        ? h(
            "p",
            {},
            h(
              "button",
              { class: "primary", click: () => writeStarter().then(() => go({ editing: true, tab: "edit" })) },
              "Create a starter town",
            ),
          )
        : h("p", {}, prose("To create it, open the address that `townclock view` printed in its terminal.")),
    ];
  } else if (status.errors.length) {
    return [
      h(
        "div",
        {},
        h("h2", {}, `The town has ${count(status.errors.length, "error")}`),
        h(
          "p",
          { class: "soft" },
          town.value
            ? "You are looking at the last version that worked. Save a fix, and it reloads."
            : "Save a fix, and the town will appear.",
        ),
      ),
      status.errors.map((issue) =>
        h("div", { class: "issue" }, h("b", {}, prose(issue.message)), origin(issue), evidence(issue)),
      ),
    ];
  }
  const startAfresh = () =>
    go({ example: null, aside: null, finding: null, file: null, fileName: "", changes: [], day: 1 });
  return (
    !!refusal && [
      h("h2", {}, "This view cannot be shown"),
      h("p", {}, prose(refusal)),
      h("p", {}, h("button", { click: startAfresh }, "Show a new game")),
    ]
  );
}

function note() {
  if (passing.picking) return passing.picking.prompt;
  const waits = [
    { query: town, text: "Reading the town…" },
    { query: opening, text: "Opening the game…" },
    { query: day, text: `Playing up to day ${view.day.toLocaleString("en")}…` },
    { query: heat, text: "Counting footsteps…" },
  ];
  const wait = waits.find(({ query }) => query.isLoading);
  if (wait && performance.now() - wait.query.since >= PATIENCE) return wait.text;
  clearTimeout(timer);
  if (wait) timer = window.setTimeout(redraw, PATIENCE);
  const her = view.follow ? selected() : undefined;
  const isAway = her && frame.value && frame.value.positions[4 * frame.value.day.indexOf(her.id)] < 0;
  if (isAway) return `${her.name} is in no world now.`;
  return isBeforeSave()
    ? `Before the ${view.file === null ? "game's log begins" : "save"}, only where people were is known.`
    : undefined;
}
