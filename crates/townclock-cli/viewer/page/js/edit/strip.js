// The selected NPC's schedules above the lanes, as blocks to drag, and under them the day that they make.

/** @import { NpcOutline, OutlineBlock, OutlineSchedule } from "./types.js" */
import { herDay, timeOfDay } from "../data.js";
import { byId, changeTest, clamp, fill, glyph, h, write } from "../dom.js";
import { MINUTE, percent } from "../time.js";
import { barsOf, extent } from "../timeline/bars.js";
import { view } from "../view.js";
import { trouble } from "../words.js";
import { DAY_MINUTES, captionOf, clockAt, wrapped } from "./blocks.js";
import { chosen, herOutline, locate, todaysSchedules } from "./state.js";
import { drag, forgetFinishedDrag, shownSchedules } from "./strip-input.js";

const [strip, rows, result] = [byId("strip"), byId("strip-rows"), byId("strip-day")];
const [rowsChanged, dayChanged] = [changeTest(), changeTest()];

export function drawStrip() {
  const [outline, today] = [herOutline(), herDay()];
  strip.hidden = !outline;
  byId("dock").classList.toggle("editing", !!outline);
  forgetFinishedDrag();
  if (!outline) return;
  const { schedule, block } = locate(outline, chosen.selection);
  if (rowsChanged(outline, schedule, block, drag, String(todaysSchedules()), view.day)) {
    const shown = shownSchedules();
    fill(
      rows,
      shown.length
        ? shown.map((one) => row(outline, one))
        : h("p", { class: "soft" }, "No schedule applies on this day."),
    );
    const active = rows.querySelector("[aria-selected=true]");
    rows.setAttribute("aria-activedescendant", active?.id ?? "");
    active?.scrollIntoView({ block: "nearest" });
    showTimes(block);
  }
  if (dayChanged(today)) {
    const troubles = [...new Set(today?.segments.map(trouble).filter(Boolean))];
    fill(
      result,
      h(
        "div",
        { class: "lane-name", role: "status" },
        h("span", { class: troubles.length ? "bad" : "soft" }, troubles.join(", ") || "The day"),
      ),
      h("div", { class: "track" }, barsOf(today?.segments ?? [])),
    );
  }
  byId("strip-playhead").style.left = percent(timeOfDay());
  if (chosen.focus === "strip") [chosen.focus] = [null, rows.focus()];
}

/**
 * A short block has no room for its times, so while it is dragged they stand above the strip.
 * @param {OutlineBlock | undefined} block
 */
function showTimes(block) {
  const label = byId("strip-times");
  const times =
    drag &&
    ("from" in drag
      ? [drag.from, drag.to]
      : block && [block.start + drag.by[0], block.start + block.minutes + drag.by[1]]);
  label.hidden = !times;
  if (!times) return;
  write(label, times.map(clockAt).join("–"));
  label.style.left = percent(
    clamp(wrapped(times[Number(!!drag && "edge" in drag && drag.edge === "end")]), 60, DAY_MINUTES - 60) * MINUTE,
  );
}

/**
 * @param {NpcOutline} outline
 * @param {OutlineSchedule} schedule
 */
function row(outline, schedule) {
  const [index, chosenNow] = [outline.schedules.indexOf(schedule), locate(outline, chosen.selection)];
  const own = drag?.selection.schedule === schedule.id ? drag : null;
  const isToday = todaysSchedules().includes(schedule.id);
  const bars = schedule.blocks.flatMap((block, number) => {
    const isChosen = block === chosenNow.block;
    const [start, end] = own && "by" in own ? movedEdges(block, chosenNow.block, own.by) : [0, 0];
    const [from, minutes] = [wrapped(block.start + start), block.minutes - start + end];
    const times = `${clockAt(from)}–${clockAt(from + minutes)}`;
    const about = [
      `${times} ${captionOf(block)}`,
      block.at.join(" or "),
      block.shared && `From ${block.shared.replaceAll("`", "")}`,
      block.locked,
    ];
    return partsOf(from, minutes).map(([left, right], part, { length }) =>
      h(
        "div",
        {
          class: `bar block${isChosen ? " chosen" : ""}${block.can_move ? "" : " locked"}`,
          ...(part
            ? { "aria-hidden": true }
            : {
                role: "option",
                id: `block-${index}-${number}`,
                "aria-selected": isChosen,
                "aria-label": about.filter(Boolean).join(". "),
              }),
          "data-block": number,
          "data-source": schedule.source,
          "data-tip": !drag && about.filter(Boolean).join("\n"),
          style: extent(left * MINUTE, right * MINUTE),
        },
        part === 0 && h("b", { "data-edge": "start" }),
        h("span", {}, captionOf(block)),
        part === length - 1 && h("b", { "data-edge": "end" }),
      ),
    );
  });
  return h(
    "div",
    {
      class: `strip-row${schedule === chosenNow.schedule ? " chosen" : ""}`,
      role: "group",
      "aria-label": schedule.id,
      "data-schedule": index,
    },
    h(
      "div",
      { class: "lane-name", "aria-hidden": true },
      glyph(schedule.source),
      h("span", { title: schedule.id }, schedule.id),
      !isToday && h("small", {}, "not today"),
    ),
    h(
      "div",
      { class: "track", "data-tip": !drag && "Drag along here to add a block" },
      bars,
      own &&
        "from" in own &&
        h("div", {
          class: "bar block chosen new",
          "aria-hidden": true,
          "data-source": schedule.source,
          style: extent(own.from * MINUTE, own.to * MINUTE),
        }),
    ),
  );
}

/**
 * How far a block's edges move while one is dragged. Those that touch that one's follow it.
 * @param {OutlineBlock} block
 * @param {OutlineBlock | undefined} held
 * @param {[number, number]} by
 */
function movedEdges(block, held, [start, end]) {
  if (!held || block === held) return held ? [start, end] : [0, 0];
  const pushed = (/** @type {number} */ gap, /** @type {number} */ by) =>
    wrapped(gap) ? Math.max(0, by - wrapped(gap)) : by;
  return [
    pushed(block.start - held.start - held.minutes, end),
    -pushed(held.start - block.start - block.minutes, -start),
  ];
}

/**
 * A block that runs over the rollover is drawn in two parts.
 * @param {number} start
 * @param {number} minutes
 */
const partsOf = (start, minutes) =>
  start + minutes > DAY_MINUTES
    ? [
        [start, DAY_MINUTES],
        [0, start + minutes - DAY_MINUTES],
      ]
    : [[start, start + minutes]];
