// The list of an NPC's schedules, and a schedule's own fields.

/** @import { NpcOutline, OutlineSchedule, Selection } from "./types.js" */
import { glyph, h, iconButton, prose } from "../dom.js";
import { view } from "../view.js";
import { origin } from "../words.js";
import { addAtPlayhead, addition, clockAt, playhead } from "./blocks.js";
import { describe } from "./condition-tree.js";
import { condition } from "./conditions.js";
import * as form from "./controls.js";
import { save } from "./session.js";
import { nameOfNpc } from "./sharing.js";
import { choose, chosen, herYear, inOrderTried, saveTo, todaysSchedules } from "./state.js";

/** @param {OutlineSchedule} schedule */
const isHers = ({ section }) => section !== "events" && section !== "meetings";

/**
 * @param {NpcOutline} outline
 * @param {string} name
 */
function freeId({ schedules }, name) {
  const candidates = Array.from({ length: schedules.length + 1 }, (_, index) =>
    index ? `${name}_${index + 1}` : name,
  );
  return candidates.find((id) => schedules.every((other) => other.id !== id)) ?? name;
}

/**
 * In the order in which they are tried. Events that she has no part in this year are left out.
 * @param {NpcOutline} outline
 */
export function scheduleList(outline) {
  const [npc, name] = [outline.id, nameOfNpc(outline.id)];
  const seen = new Set(herYear()?.days.flatMap((one) => one.schedules));
  const listed = inOrderTried(outline.schedules).filter(
    ({ id, section }) => section !== "events" || seen.has(id) || id === chosen.selection?.schedule,
  );
  const selectionOf = (/** @type {string} */ schedule) => ({ npc, schedule, start: null });
  const rows = listed.map((schedule, index) => {
    const { id, source, value, inherited_when: inherited } = schedule;
    /** @type {(icon: string, word: string, first?: OutlineSchedule, second?: OutlineSchedule) => HTMLElement} */
    const mover = (icon, word, first, second) => {
      const canMove = first && second && first.source === second.source && [first, second].every(isHers);
      const move = () =>
        canMove &&
        saveTo(`Reorder ${name}'s schedules`, selectionOf(second.id), {
          op: "go_before",
          other: outline.schedules.indexOf(first),
        });
      const control = iconButton(icon, `Try ${id} ${word}`, move);
      control.ariaDisabled = String(!canMove);
      return control;
    };
    const pick = () => choose({ selection: selectionOf(id), focus: "schedule/id" });
    return h(
      "li",
      { class: "row" },
      h(
        "button",
        {
          class: "item grow",
          "data-key": `schedule ${id}`,
          "aria-current": id === chosen.selection?.schedule,
          click: pick,
        },
        glyph(source),
        h("b", {}, id),
        h("span", { class: "soft grow" }, value ? describe(value.when ?? inherited) : ""),
        todaysSchedules().includes(id) && h("span", { class: "badge good" }, "today"),
      ),
      mover("up", "earlier", listed[index - 1], schedule),
      mover("down", "later", schedule, listed[index + 1]),
    );
  });
  // It applies on the day in view and takes one hour, so it shows at once and spoils nothing.
  const add = () => {
    const [id, start] = [freeId(outline, "new"), 5 * Math.floor(playhead() / 5)];
    const weekday = herYear()?.days.find((one) => one.day === view.day)?.weekday;
    const blocks = [{ from: clockAt(start), to: clockAt(start + 60), ...addition(start, 60).values }];
    const values = { id, when: { weekday }, partial: true, blocks };
    void save(`Add a schedule for ${name}`, { op: "add_schedule", npc, values }, () =>
      choose({ selection: selectionOf(id), focus: "schedule/id" }),
    );
  };
  return h(
    "section",
    { class: "stack", "aria-label": "Schedules" },
    h(
      "div",
      { class: "row" },
      h("h3", { class: "grow" }, "Schedules, in the order tried"),
      form.button("Add schedule", add),
    ),
    h("ul", { class: "schedules" }, rows),
  );
}

/**
 * @param {NpcOutline} outline
 * @param {OutlineSchedule} schedule
 */
export function scheduleForm(outline, schedule) {
  /** @type {Selection} */
  const selection = { npc: outline.id, schedule: schedule.id, start: null };
  const [{ id, section, source, partial, value, inherited_when: inherited }, whose] = [
    schedule,
    `${nameOfNpc(outline.id)}'s`,
  ];
  const slot = form.slotsOf("schedule", value ?? {}, (values) =>
    saveTo(`Set ${Object.keys(values)} of ${whose} schedule ${id}`, selection, { op: "set_schedule", values }, () => {
      selection.schedule = values.id ?? selection.schedule;
      if (values.id && chosen.selection?.schedule === id) choose({ selection });
    }),
  );
  const copy = () => {
    const added = { ...selection, schedule: freeId(outline, `${id}_copy`) };
    void saveTo(`Copy ${whose} schedule ${id}`, selection, { op: "copy_schedule" }, () =>
      choose({ selection: added, focus: "schedule/id" }),
    );
  };
  const remove = () =>
    saveTo(`Delete ${whose} schedule ${id}`, selection, { op: "remove_schedule" }, () =>
      choose({ selection: null, focus: "Add schedule" }),
    );
  /** @type {(now: unknown, control: import("./types.js").Control) => import("./types.js").Control} What is left out may come from a routine. */
  const asInForce = (now, control) => (own, label) =>
    control(
      form.converted(
        own,
        () => now,
        (next) => next,
      ),
      label,
    );
  const sources = form.choice([
    ["routine", "routine"],
    ["work", "work, over the routine"],
    ["calendar", "calendar, over both"],
  ]);
  const partials = form.choice([
    [false, "the whole day"],
    [true, "only its blocks' minutes"],
  ]);
  const isMeeting = section === "meetings";
  return h(
    "section",
    { class: "stack", "aria-label": "Schedule" },
    h(
      "div",
      { class: "row" },
      h("h3", { class: "grow" }, isMeeting ? "Meeting" : section === "events" ? "Event" : "Schedule"),
      origin(schedule),
    ),
    schedule.shared && h("p", { class: "soft" }, prose(`It is written in ${schedule.shared}.`)),
    form.unlessLocked(
      schedule.locked,
      form.fields(slot, [
        ["id", "Id", form.text()],
        section !== "events" && ["source", "Source", asInForce(source, sources)],
        !isMeeting && ["partial", "Takes", asInForce(partial, partials)],
        [
          "when",
          "When",
          (own, label) =>
            condition(
              form.converted(
                own,
                (when) => when ?? inherited,
                (when) => when ?? (inherited ? {} : undefined),
              ),
              label,
            ),
        ],
        section === "events" && ["who", "Who", condition],
      ]),
      !isMeeting &&
        form.folded(
          "Routines and more",
          ["use", "shift", "decide", "full_day", "allow"].some((key) => slot(key).get() !== undefined),
          form.fields(slot, [
            [
              "use",
              "Uses",
              (own, label) =>
                form.texts("routines, with commas between")(
                  form.converted(
                    own,
                    (ids) => ids,
                    (ids) => (ids?.length === 1 ? ids[0] : ids),
                  ),
                  label,
                ),
            ],
            ["shift", "Shifted by, minutes", form.number("0")],
            [
              "decide",
              "Decided",
              form.choice([
                [undefined, "whenever facts change"],
                ["dawn", "once, as the day begins"],
              ]),
            ],
            ["full_day", "Must fill the day", form.flag],
            ["allow", "Allowed findings", form.texts("codes, such as gap")],
          ]),
        ),
      h(
        "div",
        { class: "row wraps" },
        !isMeeting && [
          form.button("Add block", addAtPlayhead, { title: "Add an hour at the playhead (N)" }),
          form.button("Copy schedule", copy),
        ],
        form.button(isHers(schedule) ? "Delete schedule" : "Delete", remove),
      ),
    ),
  );
}
