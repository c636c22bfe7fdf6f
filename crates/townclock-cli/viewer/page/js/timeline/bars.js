// A day drawn as bars along a track.

/** @import { Segment } from "../types.js" */
import { clamp, glyph, h } from "../dom.js";
import { showTip } from "../floating.js";
import { DAY, HOUR, MINUTE, clock, dayStart, percent, span } from "../time.js";
import { caption, doing, trouble } from "../words.js";

/** Every third hour of the clock. */
export function hourLabels() {
  const first = (3 * HOUR - (dayStart % (3 * HOUR))) % (3 * HOUR);
  return Array.from({ length: 8 }, (_, index) => first + 3 * HOUR * index).map((time) =>
    h("span", { style: { left: percent(time) } }, clock(time)),
  );
}

/**
 * @param {number} start
 * @param {number} end
 */
export const extent = (start, end) => ({ left: percent(start), width: percent(end - start) });

/**
 * @param {{start: number, end: number, source: string | null, kind: string, word: string, tip: string}} bar
 */
export function bar({ start, end, source, kind, word, tip }) {
  return h(
    "div",
    { class: `bar ${kind}`, "data-source": source ?? "gap", "data-tip": tip, style: extent(start, end) },
    !!word && !!source && h("i", { class: "glyph", "data-source": source }),
    !!word && h("span", {}, word),
  );
}

/**
 * @param {Segment[]} segments
 * @param {(segment: Segment) => boolean} [stands] The others are faded.
 */
export function barsOf(segments, stands = () => true) {
  return segments.flatMap((segment, index) => {
    const { start, end, source, state, block, trouble_from: from } = segment;
    const [problem, faded] = [trouble(segment), stands(segment) ? "" : " faded"];
    const tip = [`${span(start, end)} ${doing(segment)}`, source && `${source} block ${block}`, problem]
      .filter(Boolean)
      .join("\n");
    const word = ["walking", "waiting", "absent"].includes(state)
      ? ""
      : state === "interrupted"
        ? state
        : caption(segment);
    const plain = bar({ start, end, source, kind: state + faded, word, tip });
    // The walk to a full place and the wait there are one trouble.
    const goesOn = (/** @type {Segment | undefined} */ other) =>
      other?.trouble === "no-seat" && segment.trouble === "no-seat" && other.block === block;
    if (!problem || goesOn(segments[index - 1])) return [plain];
    const last = segments.find((_, later) => later >= index && !goesOn(segments[later + 1])) ?? segment;
    return [
      plain,
      h(
        "div",
        { class: `bar trouble${faded}`, "data-tip": tip, style: extent(from, last.end) },
        "!",
        h("span", {}, problem),
      ),
    ];
  });
}

/**
 * The time of day under the pointer, to the minute, but within the bar that it is over.
 * @param {MouseEvent} event
 */
export function timeUnder({ target, clientX }) {
  const track = target instanceof Element && target.closest(".track");
  if (!track) return undefined;
  const { left, width } = track.getBoundingClientRect();
  const time = clamp(Math.round((DAY * (clientX - left)) / width / MINUTE) * MINUTE, 0, DAY - MINUTE);
  const style =
    target.closest(".bar") instanceof HTMLElement
      ? /** @type {HTMLElement} */ (target.closest(".bar")).style
      : undefined;
  const [start, length] = [style?.left, style?.width].map((share) => (parseFloat(share ?? "") * DAY) / 100);
  return !style || (time > start && time < start + length) ? time : Math.min(Math.round(start + length / 2), DAY - 1);
}

/**
 * Shows the `data-tip` of whatever the pointer is over.
 * @param {HTMLElement} area
 */
export function showTipsIn(area) {
  area.addEventListener("pointermove", (event) =>
    showTip(
      event.target instanceof Element ? event.target.closest("[data-tip]")?.getAttribute("data-tip") : null,
      event,
    ),
  );
  for (const leaving of ["pointerleave", "click"]) area.addEventListener(leaving, () => showTip(null));
}

/**
 * @param {string} source
 * @param {string} [className]
 */
export const sourceName = (source, className = "") => h("span", { class: className }, glyph(source), source);
