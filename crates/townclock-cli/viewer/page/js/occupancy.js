// Who is at each place, and how many, over the day in view.

/** @import { Visit } from "./types.js" */
/** @import { Day } from "./day.js" */
/** @import { Town } from "./town.js" */
import { day, town } from "./data.js";
import { Query } from "./server.js";
import { scenario, view } from "./view.js";

/** @typedef {{label: string, spots: number, visits: Visit[], levels: {start: number, end: number, present: number}[], peak: number}} Occupancy */

/** @type {Query<{day: Day, places: Occupancy[]}>} */
const occupancy = new Query();

export function occupancyNow() {
  const [layout, today] = [town.fresh, day.fresh];
  if (layout && today)
    occupancy.want({ occupancy: { day: view.day } }, scenario(), ({ visits }) => ({
      day: today,
      places: placesOf(layout, visits),
    }));
  return occupancy.value;
}

/**
 * Every named place, and the coordinates that somebody is sent to. The busiest come first.
 * @param {Town} layout
 * @param {Record<string, Visit[]>} answer
 */
function placesOf(layout, answer) {
  const named = new Map(
    layout.worlds.flatMap((world) => world.places.map((place) => [place.label, place.spots.length])),
  );
  const places = [...new Set([...named.keys(), ...Object.keys(answer)])].map((label) => {
    const visits = answer[label] ?? [];
    const turns = visits
      .flatMap(([, start, end]) => [
        [start, 1],
        [end, -1],
      ])
      .sort((a, b) => a[0] - b[0]);
    let present = 0;
    const steps = turns.map(([start, step], index) => ({
      start,
      end: turns[index + 1]?.[0] ?? start,
      present: (present += step),
    }));
    const levels = steps.filter((level) => level.present > 0 && level.end > level.start);
    return {
      label,
      spots: named.get(label) ?? 1,
      visits,
      levels,
      peak: levels.reduce((most, level) => Math.max(most, level.present), 0),
    };
  });
  return places.sort((a, b) => b.peak - a.peak);
}
