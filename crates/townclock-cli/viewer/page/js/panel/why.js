// Why the selected NPC is where she is.

/** @import { Contender, Failing, Page, Segment, Why } from "../types.js" */
import { day, herInstant, instant, isBeforeSave, opensAt, selected } from "../data.js";
import { h, part, prose, write } from "../dom.js";
import { playedLines } from "../map/extras.js";
import { DAY, MINUTE, duration, span } from "../time.js";
import { sourceName } from "../timeline/bars.js";
import { count, origin, trouble } from "../words.js";
import { herHeading, notInSave } from "./common.js";

/** @type {Record<string, string>} */
const STANDINGS = {
  won: "won",
  outranked: "outranked",
  "no-block": "no block now",
  "not-first": "not first",
  unmet: "not met",
};
const [heading, played, body] = [herHeading(), h("p", { class: "card" }), part("stack loose")];

/** @type {Page} */
export const whyPage = {
  element: h("div", { class: "page" }, heading.element, body.element, played),
  draw() {
    heading.draw();
    const [her, { why, time = 0, story = [] } = {}] = [selected(), herInstant()];
    const segment = her && day.value?.segmentAt(her, time % DAY);
    write(played, playedLines(instant.value?.played, her?.id ?? "").join(". "));
    const isMissing = !!instant.fresh?.facts && !instant.fresh.why;
    body.show(
      [JSON.stringify([why && { ...why, time: 0 }, segment, story]), isBeforeSave() && opensAt(), isMissing],
      () => {
        if (isBeforeSave()) return notInSave("the reasons for them");
        if (isMissing) return h("p", { class: "card" }, `${her?.name} is not in the town at this moment.`);
        return (
          why && [
            answer(why, segment),
            ...obstacles(why),
            route(why),
            sources(why),
            story.length > 0 && section("Active story beats", story.join(", ")),
          ]
        );
      },
    );
  },
};

/**
 * @param {string} title
 * @param {...import("../dom.js").Child} content
 */
const section = (title, ...content) => h("section", { class: "stack" }, h("h3", {}, title), h("div", {}, ...content));

/** @param {string} moment As the library writes it: `3 09:40:30.5`. */
const clockOf = (moment) => /\d+:\d\d/.exec(moment)?.[0];

/** @param {Contender} one With no id of its own, it goes by `override` or `schedule 2`. */
const saysItsKind = ({ id, kind }) => id.replace(/ \d+$/, "") === kind;

/**
 * @param {Contender} winner
 * @param {boolean} isHeld
 */
function because(winner, isHeld) {
  const name = `${saysItsKind(winner) ? "" : `${winner.kind} `}\`${winner.id}\``;
  return `${isHeld ? `Because of the hold. Without it, ${name} wins` : `Because ${name} won`}: ${winner.reason}.`;
}

/**
 * @param {Why} why
 * @param {Segment | undefined} segment
 */
function answer({ summary, source, slots }, segment) {
  const winner = slots.flatMap((slot) => slot.contenders).find((one) => one.standing === "won");
  return h(
    "div",
    { class: "card answer stack", "data-source": source ?? "gap", "data-testid": "answer" },
    h("p", {}, prose(`${summary}.`)),
    winner && h("p", {}, prose(because(winner, segment?.state === "interrupted"))),
    h(
      "p",
      { class: "row" },
      h(
        "span",
        { class: "time grow" },
        segment && `${span(segment.start, segment.end)} `,
        !!segment?.trouble && h("span", { class: "badge bad" }, trouble(segment)),
      ),
      winner && origin(winner),
    ),
  );
}

/** @param {Failing[]} parts */
const failures = (parts) =>
  h(
    "ul",
    { class: "failures" },
    parts.map(({ message, alternative }, index) =>
      h("li", {}, alternative > (parts[index - 1]?.alternative ?? 0) ? `or ${message}` : message),
    ),
  );

/** @param {Why} why */
function obstacles({ seat, wait, shut_portals: doors }) {
  const others = seat?.others.length
    ? ` ${seat.spot === null ? "Taken" : "Also used"} by ${seat.others.slice(0, 12).join(", ")}${seat.others.length > 12 ? "…" : "."}`
    : "";
  return [
    ...doors.map(({ id, failing, timetable }) =>
      h(
        "div",
        { class: "card bad" },
        h(
          "b",
          {},
          prose(`The door \`${id}\` ${timetable ? "does not let this NPC through in time" : "is shut to this NPC"}.`),
        ),
        timetable ? h("p", {}, timetable) : failures(failing),
      ),
    ),
    wait &&
      section(
        "Wait",
        prose(`For \`${wait.portal}\` until ${clockOf(wait.until)}, to arrive at ${clockOf(wait.arrives)}.`),
      ),
    seat &&
      section(
        "Seat",
        seat.spot === null
          ? `Turned away from ${seat.place}, which has ${count(seat.spots, "spot")}.`
          : `Spot ${seat.spot + 1} of ${seat.spots} at ${seat.place}.`,
        others,
        seat.free_at && ` One falls free at ${clockOf(seat.free_at)}.`,
      ),
  ];
}

/** @param {Why} why */
function route({ walk }) {
  if (!walk) return undefined;
  const worlds = walk.legs.map((leg) => leg.world).filter((world, index, all) => world !== all[index - 1]);
  return section(
    "Route",
    `${clockOf(walk.leaves)}–${clockOf(walk.arrives)}, ${duration(walk.minutes * MINUTE)}: `,
    h("b", {}, worlds.join(" → ")),
  );
}

/** @param {Why} why */
function sources({ slots }) {
  return section(
    "The five sources: the highest with a block wins",
    slots.map(({ source, contenders }) => {
      const unmet = contenders.filter((one) => one.standing === "unmet");
      const folded = unmet.length > 2 ? unmet : [];
      return h(
        "div",
        { class: "slot" },
        sourceName(source, "slot-name"),
        h(
          "div",
          { class: "stack" },
          contenders.filter((one) => !folded.includes(one)).map(contender),
          folded.length > 0 && fold(source, folded),
          !contenders.length && h("span", { class: "soft" }, "empty"),
        ),
      );
    }),
  );
}

/** @type {Set<string>} The sources whose unmet contenders are unfolded. */
const unfolded = new Set();

/**
 * @param {string} source
 * @param {Contender[]} unmet
 */
function fold(source, unmet) {
  const details = h(
    "details",
    { class: "contender", open: unfolded.has(source), toggle: () => unfolded[details.open ? "add" : "delete"](source) },
    h("summary", { class: "soft", "data-key": source }, `${unmet.length} whose conditions are not met`),
    h("div", { class: "stack" }, unmet.map(contender)),
  );
  return details;
}

/** @param {Contender} one */
function contender(one) {
  const won = one.standing === "won";
  return h(
    "div",
    { class: won ? "contender won" : "contender", title: one.file ? `${one.file}:${one.line}` : undefined },
    h(
      "div",
      { class: "row" },
      h(
        "span",
        { class: "grow" },
        h("b", {}, one.id),
        " ",
        !saysItsKind(one) && h("span", { class: "soft" }, one.kind),
      ),
      h("span", { class: won ? "badge good" : "soft" }, won && "✓ ", STANDINGS[one.standing]),
    ),
    one.failing.length ? failures(one.failing) : h("p", { class: "soft" }, prose(one.reason)),
  );
}
