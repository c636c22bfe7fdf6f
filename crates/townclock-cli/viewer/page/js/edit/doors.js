// Joining two worlds by a door, and a door's fields.

/** @import { Control, Entry } from "./types.js" */
import { pickOnMap, sightOf } from "../actions.js";
import { town } from "../data.js";
import { h } from "../dom.js";
import { go } from "../view.js";
import { origin } from "../words.js";
import { condition } from "./conditions.js";
import * as form from "./controls.js";
import { locationOf } from "./locations.js";
import { save } from "./session.js";
import { choose } from "./state.js";

const worldOf = (/** @type {string} */ location) => location.split("/")[0];

export function addDoor() {
  choose({ part: "map" });
  const pickSecond = (/** @type {string} */ from) =>
    pickOnMap({
      prompt: `From ${from}. Choose a world above the map, and click where the door comes out.`,
      take(picked) {
        const [to, taken] = [
          locationOf(picked),
          new Set(town.value?.worlds.flatMap(({ doors }) => doors.map(({ id }) => id))),
        ];
        const name = `${worldOf(from)}_to_${worldOf(to)}`;
        const id =
          Array.from({ length: taken.size + 1 }, (_, index) => (index ? `${name}_${index + 1}` : name)).find(
            (one) => !taken.has(one),
          ) ?? name;
        pickOnMap(null);
        void save(`Add a door from ${from} to ${to}`, { op: "add_portal", values: { id, from, to } }, () =>
          choose({ thing: { kind: "door", id }, focus: "door/id" }),
        );
      },
    });
  pickOnMap({ prompt: "Click the door's outer end.", take: (from) => pickSecond(locationOf(from)) });
}

/** @type {Control} Hours may be written short, as `09:00-17:00 when workday`. */
const hours = (slot, label) =>
  typeof slot.get() === "string"
    ? form.text()(slot, label)
    : form.object([
        ["from", "Opens", form.time("all day")],
        ["to", "Shuts", form.time("all day")],
        ["when", "When", condition],
      ])(slot, label);

/** @type {Control} */
function departures(slot, label) {
  const times = slot.get();
  if (typeof times === "string") return form.text()(slot, label);
  if (times && !Array.isArray(times))
    return form.object([
      ["from", "First", form.time()],
      ["to", "Last", form.time()],
      ["every", "Every", form.number()],
    ])(slot, label);
  return form.texts("any time")(
    form.converted(
      slot,
      (all) => all,
      (all) => all?.map(form.clockText),
    ),
    label,
  );
}

/**
 * @param {string} world The one in view.
 * @param {Entry} door
 */
export function doorForm(world, { id, value, locked, ...written }) {
  let name = id;
  const slot = form.slotsOf("door", value, (values) =>
    save(
      `Set ${Object.keys(values)} of the door ${id}`,
      async () => ({ op: "set_portal", id: name, values }),
      () => {
        name = slot("id").get() ?? `${slot("from").get()} > ${slot("to").get()}`;
        choose({ thing: { kind: "door", id: name } });
      },
    ),
  );
  const far = worldOf(value.from) === world ? value.to : value.from;
  const remove = () =>
    save(
      `Delete the door ${id}`,
      async () => ({ op: "remove_portal", id: name }),
      () => choose({ thing: null, focus: "Add door" }),
    );
  return h(
    "section",
    { class: "stack", "aria-label": "Door" },
    h("div", { class: "row" }, h("h2", { class: "grow" }, "Door"), origin(written)),
    form.unlessLocked(
      locked,
      form.fields(slot, [
        ["id", "Id", form.text()],
        ["from", "From", form.location],
        ["to", "To", form.location],
        ["one_way", "One way", form.flag],
        ["when", "Unlocked when", condition],
        ["hours", "Opening hours", form.list(hours, "hours", (add) => add({ from: "09:00", to: "17:00" }))],
        !!value.hours && ["locks_in", "Shut both ways", form.flag],
      ]),
      form.folded(
        "As a ferry or a lift",
        ["departures", "minutes", "cost"].some((key) => key in value),
        form.fields(slot, [
          ["departures", "Departures", departures],
          ["minutes", "Minutes across", form.number("as a walk")],
          ["cost", "Length", form.number("1")],
        ]),
      ),
      h("div", { class: "row" }, form.button("Delete door", remove)),
    ),
    h(
      "p",
      {},
      form.button(`Go through, to ${far}`, () => go(sightOf(far)), { class: "link" }),
    ),
  );
}
