// What the check found. Choosing a finding plays its example.

/** @import { FindingLocation, Findings, Issue, Page } from "../types.js" */
import { select, sightOf } from "../actions.js";
import { day, findings } from "../data.js";
import { h, part, prose } from "../dom.js";
import { fixButtons } from "../edit/fixes.js";
import { canWrite } from "../edit/session.js";
import { withExample, withoutExample } from "../example.js";
import { toast } from "../floating.js";
import { ask, causeOf, status } from "../server.js";
import { change, go, passing, redraw, view } from "../view.js";
import { count, evidence, origin, settings } from "../words.js";

const PAGE = 100;
const body = part();
let listed = PAGE;
/** @type {Issue[] | undefined} The list that `view.finding` counts in. */
let numbered;

/** @type {Page} */
export const findingsPage = {
  element: h("div", { class: "page" }, body.element),
  draw() {
    keepChoice(findings.value?.issues);
    body.show([findings.value, view.finding, listed, status.errors, day.value, canWrite()], () =>
      list(findings.value ?? {}),
    );
  },
};

/**
 * Mending one finding renumbers the rest.
 * @param {Issue[] | undefined} issues
 */
function keepChoice(issues) {
  if (!issues || issues === numbered) return;
  const chosen = numbered?.[view.finding ?? -1];
  numbered = issues;
  if (!chosen) return;
  const index = issues.findIndex(({ npc, message }) => npc === chosen.npc && message === chosen.message);
  change({ finding: index < 0 ? null : index });
}

/** @param {Findings} found */
function list({ issues, progress }) {
  if (status.errors.length) {
    return [
      h("h2", {}, "The town cannot be read"),
      h("p", { class: "soft" }, "Mend what is shown over the map, and the check will run."),
    ];
  } else if (!issues) {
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
    h("p", { class: "soft" }, "Click one to see it happen."),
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
  const name = npc === undefined ? "" : (day.value?.person(npc)?.name ?? npc);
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
      h("span", {}, !message.includes(name) && `${name}: `, prose(message)),
    ),
    fixButtons(issue),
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
async function show(issue, index) {
  const { example, npc } = issue;
  try {
    /** @type {FindingLocation} */
    const located = await ask({ finding: { index } });
    passing.playing = 0;
    go({
      finding: index,
      npc: npc ?? null,
      follow: npc !== undefined,
      lanes: "people",
      only: "all",
      search: "",
      ...(example ? withExample(example) : withoutExample()),
      ...(located.time !== null && { time: located.time }),
      ...sightOf(located.place),
    });
  } catch (error) {
    toast(causeOf(error));
  }
}
