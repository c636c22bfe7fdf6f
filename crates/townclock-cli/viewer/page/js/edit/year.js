// A calendar of which schedules an NPC follows on each day of the year.

/** @import { NpcOutline, Year } from "./types.js" */
import { showDay } from "../actions.js";
import { town } from "../data.js";
import { h } from "../dom.js";
import { view } from "../view.js";
import { count } from "../words.js";
import { choose, chosen } from "./state.js";

/**
 * @param {NpcOutline} outline
 * @param {Year} year
 */
export function yearCalendar({ id: npc, schedules }, { days }) {
  const weekdays = town.value?.calendar.weekdays ?? [];
  const used = schedules.map(({ id }) => id).filter((id) => days.some((one) => one.schedules.includes(id)));
  const colour = (/** @type {number} */ index) =>
    `oklch(${index % 2 ? 0.78 : 0.56} 0.14 ${200 + (360 * index) / used.length})`;
  const stripe = (/** @type {string} */ id) => h("i", { style: { background: colour(used.indexOf(id)) } });
  const marked = chosen.selection?.schedule;
  const cell = (
    /** @type {Year["days"][number]} */ { day, season, of_season: number, weekday, schedules: winners },
  ) => {
    const about = `${weekday}, ${season} ${number}: ${winners.join(" over ") || "no schedule"}`;
    const attributes = {
      class: marked !== undefined && winners.includes(marked) ? "marked" : "",
      title: about,
      "aria-label": about,
      "aria-current": day === view.day && "date",
      "data-key": day === view.day ? "year" : null,
      tabindex: day === view.day ? 0 : -1,
      style: { gridColumn: weekdays.indexOf(weekday) + 1 },
      click: () => showDay(day),
    };
    return h("button", attributes, number, h("span", {}, winners.map(stripe)));
  };
  const keydown = (/** @type {KeyboardEvent} */ event) => {
    const by = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -weekdays.length, ArrowDown: weekdays.length }[event.key];
    if (by) [event.preventDefault(), showDay(view.day + by)];
  };
  const seasons = [...Map.groupBy(days, (one) => one.season)].map(([season, own]) =>
    h(
      "div",
      {
        class: "season",
        role: "group",
        "aria-label": season,
        style: { gridTemplateColumns: `repeat(${weekdays.length}, minmax(0, 1fr))` },
      },
      h("b", {}, season),
      weekdays.map((weekday) => h("small", { "aria-hidden": true }, [...weekday].slice(0, 2).join(""))),
      own.map(cell),
    ),
  );
  const key = used.map((id) =>
    h(
      "button",
      {
        class: "toggle",
        "data-key": `year ${id}`,
        "aria-pressed": id === marked,
        click: () => choose({ selection: { npc, schedule: id, start: null } }),
      },
      stripe(id),
      `${id}, ${count(days.filter((one) => one.schedules.includes(id)).length, "day")}`,
    ),
  );
  return h(
    "section",
    { class: "stack year", "aria-label": "Year" },
    h("h3", {}, "Which schedules win on each day"),
    h("p", { class: "soft" }, "This is with the facts as they are now. Try others under What if."),
    h("div", { class: "row wraps" }, key),
    h("div", { class: "seasons", keydown }, seasons),
  );
}
