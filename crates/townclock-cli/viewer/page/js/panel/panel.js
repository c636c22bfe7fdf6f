// The side panel's tabs.

import { findings, selected } from "../data.js";
import { byId, changeTest, fill, h, mark } from "../dom.js";
import { editPage } from "../edit/page.js";
import { isOfGame } from "../game/clock.js";
import { status } from "../server.js";
import { change, view } from "../view.js";
import { comparePage } from "./compare.js";
import { dayPage } from "./day.js";
import { findingsPage } from "./findings.js";
import { gamePage } from "./game.js";
import { placePage } from "./place.js";
import { replayPage } from "./replay.js";
import { welcomePage } from "./welcome.js";
import { whatIfPage } from "./whatif.js";
import { whyPage } from "./why.js";

const TABS = [
  { id: "why", name: "Why", page: whyPage, isAboutHer: true },
  { id: "day", name: "Day", page: dayPage, isAboutHer: true, isWide: true },
  { id: "compare", name: "Compare", page: comparePage, isAboutHer: true, isWide: true },
  { id: "whatif", name: "What if", page: whatIfPage },
  { id: "check", name: "Check", page: findingsPage },
  { id: "edit", name: "Edit", page: editPage, isOffered: () => view.editing && !!status.editing },
  { id: "replay", name: "Replay", page: replayPage, isOffered: () => view.file !== null },
  { id: "game", name: "Game", page: gamePage, isOffered: isOfGame },
  { id: "place", name: "Place", page: placePage, isOffered: () => view.place !== null },
];
const [tabsChanged, pageChanged] = [changeTest(), changeTest()];

export const offered = () => TABS.filter(({ isOffered }) => isOffered?.() ?? true);
const current = () => offered().find(({ id }) => id === view.tab) ?? TABS[0];

export function startPanel() {
  for (const id of ["panel", "chips"]) byId(id).addEventListener("click", dropSecondClick, { capture: true });
  byId("tabs").addEventListener("keydown", (event) => {
    const [tabs, move] = [offered(), { ArrowLeft: -1, ArrowRight: 1 }[event.key]];
    if (!move) return;
    const { id } = tabs[(tabs.indexOf(current()) + move + tabs.length) % tabs.length];
    byId(`tab-${id}`).focus();
    change({ tab: id });
  });
}

/**
 * A double click means one act, and by its second click another button may lie under the pointer.
 * @param {MouseEvent} event
 */
function dropSecondClick(event) {
  if (event.detail < 2 || !(event.target instanceof Element && event.target.closest("button"))) return;
  event.preventDefault();
  event.stopPropagation();
}

export function drawPanel() {
  const [tab, issues] = [current(), status.errors.length ? status.errors : findings.value?.issues];
  if (tabsChanged(tab, offered().length, view.file, view.place === null, view.changes.length, issues)) {
    /** @type {Record<string, HTMLElement | false | undefined>} */
    const badges = {
      whatif: view.changes.length > 0 && h("span", { class: "badge accent" }, view.changes.length),
      check:
        issues &&
        h(
          "span",
          {
            class: `badge ${issues.some((issue) => issue.severity === "error") ? "bad" : issues.length ? "" : "good"}`,
          },
          issues.length || "✓",
        ),
    };
    fill(
      byId("tabs"),
      offered().map(({ id, name }) =>
        h(
          "button",
          {
            role: "tab",
            id: `tab-${id}`,
            "data-key": id,
            "aria-selected": id === tab.id,
            "aria-controls": "panel",
            tabindex: id === tab.id ? 0 : -1,
            click: () => change({ tab: id }),
          },
          name,
          badges[id],
        ),
      ),
    );
  }
  const page = tab.isAboutHer && !selected() ? welcomePage : tab.page;
  if (pageChanged(page, tab)) {
    document.body.classList.toggle("wide", page === tab.page && !!tab.isWide);
    mark(byId("panel"), "aria-labelledby", `tab-${tab.id}`);
    fill(byId("panel"), page.element);
    byId("panel").scrollTop = 0;
  }
  page.draw();
}
