// The calendar, a season at a time. The library names the days.

/** @import { Season } from "./types.js" */
import { firstDay, lastDay, timeOfDay, town } from "./data.js";
import { byId, fill, h, iconButton, prose } from "./dom.js";
import { attachMenu } from "./floating.js";
import { ask, causeOf } from "./server.js";
import { DAY, readClock, split } from "./time.js";
import { go, view } from "./view.js";

const page = h("div");
const problem = h("p", { class: "bad", role: "alert" });
const typed = h("input", { "aria-label": "Go to day", placeholder: "96, or winter 12, year 2", autocomplete: "off" });

export function startCalendar() {
  const submit = async (/** @type {Event} */ event) => {
    event.preventDefault();
    // The page also writes moments, such as `day 3, 12:00`.
    const [, date = typed.value, time] = /^(.*?)[\s,]+(\d+:[\d:]+)\s*$/.exec(typed.value) ?? [];
    try {
      const sinceDawn = time ? readClock(time) : timeOfDay();
      const season = await read(date);
      if (season) choose(season.day, sinceDawn);
    } catch (error) {
      fill(problem, causeOf(error));
    }
  };
  fill(byId("calendar"), page, h("form", { submit }, typed, h("button", {}, "Go")), problem);
  attachMenu(byId("calendar"), byId("date"), () => void turnTo(view.day, true));
}

/**
 * @param {string} day
 * @returns {Promise<Season | undefined>}
 */
async function read(day) {
  fill(problem);
  return ask({ calendar: { day } }).catch((error) => fill(problem, prose(causeOf(error))));
}

/**
 * @param {number} day
 * @param {number} time Since that day began.
 */
function choose(day, time) {
  if (day < firstDay()) return fill(problem, `This game opens on day ${firstDay()}.`);
  go(split((day - 1) * DAY + time));
  typed.value = "";
  byId("calendar").hidePopover();
}

/**
 * @param {number} around
 * @param {boolean} takesFocus
 */
async function turnTo(around, takesFocus) {
  const season = around >= 1 && around <= lastDay() ? await read(String(around)) : undefined;
  const weekdays = town.value?.calendar.weekdays;
  if (!season || !weekdays) return;
  /** @type {Record<string, number | undefined>} */
  const moves = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -weekdays.length, ArrowDown: weekdays.length };
  const buttons = season.days.map(({ day, of_season: number, weekday, date }) =>
    h(
      "button",
      {
        style: { gridColumn: weekdays.indexOf(weekday) + 1 },
        title: `Day ${day}`,
        tabindex: day === around ? 0 : -1,
        disabled: day < firstDay() || day > lastDay(),
        "aria-label": date,
        "aria-current": day === view.day && "date",
        click: () => choose(day, timeOfDay()),
        keydown: (/** @type {KeyboardEvent} */ event) => {
          const move = moves[event.key];
          if (move === undefined) return;
          event.preventDefault();
          if (day + move >= firstDay()) void turnTo(day + move, true);
        },
      },
      number,
    ),
  );
  const [first] = season.days;
  fill(
    page,
    h(
      "header",
      {},
      iconButton("left", "The season before", () => void turnTo(first.day - 1, false)),
      h("h2", {}, `${season.season}, year ${season.year}`),
      iconButton("right", "The season after", () => void turnTo(first.day + season.days.length, false)),
    ),
    h(
      "div",
      { class: "days", style: { gridTemplateColumns: `repeat(${weekdays.length}, 1fr)` } },
      weekdays.map((name) => h("span", {}, name)),
      buttons,
    ),
  );
  if (takesFocus) buttons[around - first.day].focus();
}
