// The selected NPC's compiled steps, beside what they were compiled from.

/** @import { Block, Inputs, Override, Page, Schedule, Slot, Segment } from "../types.js" */
import { dawn, day, herDay, herInstant, isBeforeSave, opensAt, readingTime, timeOfDay } from "../data.js";
import { changeTest, glyph, h, mark, part } from "../dom.js";
import { Query } from "../server.js";
import { DAY, MINUTE, clock, dayAndClock, span } from "../time.js";
import { bar, barsOf, sourceName } from "../timeline/bars.js";
import { change, scenario, view } from "../view.js";
import { caption, doing, nameOf, origin, settings, trouble, wrappable } from "../words.js";
import { herHeading, layers, notInSave } from "./common.js";

/** @type {Query<Inputs & {id: string, text: string}>} */
const inputs = new Query(true);
const [heading, stack, steps, raw, stepChanged] = [herHeading(), layers(), part(""), part(""), changeTest()];

/** @type {Page} */
export const dayPage = {
  element: h(
    "div",
    { class: "page" },
    heading.element,
    stack.element,
    h(
      "div",
      { class: "columns" },
      h("section", { "aria-label": "Compiled steps" }, h("h3", {}, "Compiled steps"), steps.element),
      h("section", { "aria-label": "Inputs" }, h("h3", {}, "Inputs: the five slots"), raw.element),
    ),
  ),
  draw() {
    const id = view.npc ?? "";
    if (day.fresh)
      inputs.want({ inputs: { time: readingTime(), npc: id } }, scenario(), (answer) => ({
        ...answer,
        id,
        text: JSON.stringify(answer),
      }));
    const [given, segments, fields] = [
      inputs.value?.id === id && !isBeforeSave() ? inputs.value : undefined,
      herDay()?.segments,
      settings(herInstant()?.fields ?? {}),
    ];
    heading.draw();
    stack.draw([given?.text, segments], () => [
      ...(given?.slots ?? []).flatMap((slot) => [
        sourceName(slot.source, "row"),
        h("div", { class: "track" }, slotBars(slot)),
      ]),
      h("span", { class: "row result" }, "Result"),
      h("div", { class: "track result" }, barsOf(segments ?? [])),
    ]);
    steps.show([segments], () => segments?.map(step));
    raw.show([given?.text, fields, isBeforeSave() && opensAt()], () =>
      isBeforeSave()
        ? notInSave("what they were compiled from")
        : given && [given.slots.map(inputSlot), about(given, fields)],
    );
    const current = segments?.findLastIndex((one) => one.start <= timeOfDay());
    if (stepChanged(segments, current)) showCurrentStep(current);
  },
};

/** @param {number | undefined} current */
function showCurrentStep(current) {
  const list = steps.element;
  [...list.children].forEach((item, index) => {
    mark(item, "aria-current", index === current);
    const isHidden =
      item instanceof HTMLElement &&
      (item.offsetTop < list.scrollTop || item.offsetTop + item.offsetHeight > list.scrollTop + list.clientHeight);
    if (index === current && isHidden) list.scrollTop = item.offsetTop - list.clientHeight / 2;
  });
}

/**
 * @param {Segment} segment
 * @param {number} index
 */
function step(segment, index) {
  const title = `${span(segment.start, segment.end)} ${doing(segment)}`;
  return h(
    "button",
    { class: "item step", title, "data-key": index, click: () => change({ time: Math.min(segment.start, DAY - 1) }) },
    h("span", { class: "time" }, clock(segment.start)),
    glyph(segment.source),
    h(
      "span",
      { class: ["walking", "waiting"].includes(segment.state) ? "soft" : "" },
      wrappable(doing(segment)),
      " ",
      !!segment.trouble && h("span", { class: "badge bad" }, trouble(segment)),
    ),
  );
}

/**
 * The blocks as written, before jitter and walking. One that runs past the day's end is drawn wrapping round.
 * @param {Slot} slot
 */
function slotBars({ source, overrides, schedules }) {
  /**
   * @param {Block[]} blocks
   * @param {{from: number, until: number, isTimed: boolean, owner: string}} within
   */
  const draw = (blocks, { from, until, isTimed, owner }) =>
    blocks.flatMap((block) => {
      const [start, end] = isTimed ? [block.start * MINUTE, (block.start + block.minutes) * MINUTE] : [from, until];
      const tip = `${owner}: ${block.id}\n${isTimed ? `${span(start, end)} ` : ""}${block.at.join(" or ")}`;
      const pieces = (isTimed ? [0, DAY] : [0]).map((shift) => [
        Math.max(start - shift, from, 0),
        Math.min(end - shift, until, DAY),
      ]);
      return pieces
        .filter(([left, right]) => left < right)
        .map(([left, right]) =>
          bar({
            start: left,
            end: right,
            source,
            kind: "",
            word: caption({ activity: block.activity, block: block.id, place: block.at[0] }),
            tip,
          }),
        );
    });
  // The earlier of two partial schedules wins a minute, so it is drawn on top.
  const applied = schedules.filter((schedule) => schedule.applies).toReversed();
  return [
    applied.flatMap(({ id, blocks }) => draw(blocks, { from: 0, until: DAY, isTimed: true, owner: id })),
    overrides.flatMap(({ beat, blocks, from, until, replaced, daily }) =>
      draw(blocks, {
        from: from - dawn(),
        until: (replaced ?? until ?? Infinity) - dawn(),
        isTimed: daily,
        owner: beat ?? "override",
      }),
    ),
  ].flat();
}

/** @param {Slot} slot */
function inputSlot({ source, overrides, schedules }) {
  return h(
    "div",
    { class: "input-slot" },
    h(
      "div",
      { class: "row" },
      sourceName(source, "slot-name grow"),
      !overrides.length && !schedules.length && h("span", { class: "soft" }, "empty"),
    ),
    overrides.map(overrideInput),
    schedules.toSorted((a, b) => Number(b.applies) - Number(a.applies)).map(scheduleInput),
  );
}

/** @param {Override} override */
function overrideInput({ beat, standing, from, until, replaced, daily, blocks, text }) {
  const end =
    replaced === null
      ? until === null
        ? "cleared"
        : dayAndClock(until)
      : `${dayAndClock(replaced)}, when the next replaces it`;
  return h(
    "details",
    { class: "schedule", open: true },
    h(
      "summary",
      {},
      h("b", {}, beat ? `beat ${beat}` : "override"),
      h("span", { class: standing === "in force" ? "badge accent" : "badge" }, standing),
    ),
    h("p", { class: "soft" }, `From ${dayAndClock(from)} until ${end}`),
    daily && blockList(blocks),
    h("pre", {}, text),
  );
}

/** @param {Schedule} schedule */
function scheduleInput(schedule) {
  const { id, kind, applies, partial, blocks, text } = schedule;
  // A schedule that uses a shared routine does not hold its blocks' text.
  const written = [text, ...blocks.map((block) => block.text).filter((own) => !text.includes(own))].join("\n");
  return h(
    "details",
    { class: "schedule", open: applies },
    h(
      "summary",
      { class: applies ? "" : "soft" },
      applies ? h("b", {}, id) : id,
      kind === "schedule" ? partial && " (partial)" : ` (${kind})`,
      applies && h("span", { class: "badge good" }, "✓ applies"),
    ),
    blockList(blocks),
    !!text &&
      h(
        "details",
        { class: "written" },
        h("summary", { class: "soft" }, "As written in ", origin(schedule)),
        h("pre", {}, written.replace(/^[ \t]{2,}/gm, " ")),
      ),
  );
}

/** @param {Block[]} blocks */
function blockList(blocks) {
  return h(
    "ul",
    {},
    blocks.map(({ id, start, minutes, at, activity }) =>
      h(
        "li",
        {},
        h("span", { class: "time" }, span(start * MINUTE, (start + minutes) * MINUTE)),
        h(
          "span",
          {},
          wrappable(nameOf({ activity, block: id })),
          h("span", { class: "soft" }, " ", wrappable(at.join(" or "))),
        ),
      ),
    ),
  );
}

/**
 * @param {Inputs} given
 * @param {string} fields
 */
function about({ tags, bindings }, fields) {
  const lines = {
    Bindings: Object.entries(bindings)
      .map(([name, place]) => `@${name} = ${place}`)
      .join(", "),
    Tags: tags.join(", "),
    Fields: fields,
  };
  return Object.entries(lines).map(
    ([name, text]) =>
      !!text && h("p", { class: "input-slot step" }, h("b", {}, name), " ", h("span", { class: "soft" }, text)),
  );
}
