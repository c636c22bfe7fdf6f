// What the check found. Choosing a finding plays its example.

/** @import { Findings, Issue, Page, Scene } from "../types.js" */
import { select, sightOf } from "../actions.js";
import { findings } from "../data.js";
import { h, part, prose } from "../dom.js";
import { toast } from "../floating.js";
import { ask, causeOf } from "../server.js";
import { DAY } from "../time.js";
import { go, passing, redraw, view } from "../view.js";
import { count, evidence, origin, settings } from "../words.js";

const PAGE = 100;
const body = part();
let listed = PAGE;

/** @type {Page} */
export const findingsPage = {
  element: h("div", { class: "page" }, body.element),
  draw: () => body.show([findings.value, view.finding, listed], () => list(findings.value ?? {})),
};

/** @param {Findings} found */
function list({ issues, progress }) {
  if (!issues) {
    return [
      h("h2", {}, "Checking every day…"),
      h("progress", { "aria-label": "Progress", value: progress?.done, max: progress?.total }),
      progress && h("p", { class: "soft" }, `${progress.done} of ${progress.total} ${progress.stage}`),
    ];
  } else if (!issues.length) {
    return [
      h("h2", {}, "✓ Nothing to mend"),
      h(
        "p",
        { class: "soft" },
        "Everyone can reach every place in time, on every day of the calendar and whatever the facts. The check runs again whenever you save a file.",
      ),
    ];
  }
  const errors = issues.filter((issue) => issue.severity === "error").length;
  const more = () => {
    listed += PAGE;
    redraw();
  };
  return [
    h("h2", {}, `${count(errors, "error")}, ${count(issues.length - errors, "warning")}`),
    h("p", { class: "soft" }, "Click one to go to a day on which it happens."),
    [...issues.entries()]
      .sort(([, a], [, b]) => Number(b.severity === "error") - Number(a.severity === "error"))
      .slice(0, listed)
      .map(([index, issue]) => finding(issue, index)),
    issues.length > listed && h("button", { "data-key": "more", click: more }, `Show more of ${issues.length}`),
  ];
}

/**
 * @param {Issue} issue
 * @param {number} index
 */
function finding(issue, index) {
  const { severity, code, message, example, npc } = issue;
  const facts = settings(example?.facts ?? {});
  return h(
    "div",
    { class: "finding" },
    h(
      "button",
      { class: "item", "aria-current": index === view.finding, "data-key": index, click: () => show(issue, index) },
      h(
        "span",
        { class: "row" },
        h("span", { class: severity === "error" ? "badge bad" : "badge" }, severity),
        h("b", {}, code),
        origin(issue),
      ),
      h("span", {}, prose(message)),
    ),
    index === view.finding &&
      h(
        "div",
        { class: "stack" },
        evidence(issue),
        h(
          "p",
          { class: "row" },
          h("span", { class: "soft grow" }, example && `Its example: day ${example.day}${facts && `, ${facts}`}.`),
          npc !== undefined && h("button", { click: () => select(npc) }, "See why"),
        ),
      ),
  );
}

/**
 * @param {Issue} issue
 * @param {number} index
 */
async function show({ example, npc }, index) {
  try {
    /** @type {Scene} */
    const { day, time, place } = await ask({ finding: { index } });
    passing.playing = 0;
    go({
      finding: index,
      npc: npc ?? null,
      follow: npc !== undefined,
      lanes: "people",
      only: "all",
      search: "",
      ...(example && day !== null && { example, day, file: null, fileName: "", changes: [] }),
      ...(typeof time === "number" && { time: time % DAY }),
      ...sightOf(place),
    });
  } catch (error) {
    toast(causeOf(error));
  }
}
