// Small towns for what Millbrook does not have.

export const MARKUP = "<img src=x onerror=alert(1)>";

/** Days begin at 06:00. Odo is stranded when the bridge is out, matins always make Una late, and Pim has gaps. */
export const ferry = () => ({
  format: 1,
  name: "Ferry",
  speed: 1,
  calendar: { day_start: "06:00" },
  facts: { bridge_out: false, holiday: false, tide: 2, motto: "row" },
  worlds: [
    {
      id: "bank",
      grid: { rows: ["....................", ".##################.", "...................."] },
      places: { hut: [0, 0], well: [8, 0], barn: [0, 2], mill: [12, 2], jetty: [19, 0] },
    },
    { id: "isle", places: ["landing", "tower"] },
  ],
  portals: [{ id: "bridge", from: "bank/jetty", to: "isle/landing", when: { bridge_out: false } }],
  npcs: [
    {
      id: "odo",
      name: "Odo",
      schedules: [
        {
          id: "feast",
          decide: "dawn",
          when: { holiday: true },
          blocks: [{ from: "06:00", at: "bank/well", activity: "feast" }],
        },
        {
          id: "usual",
          blocks: [
            { from: "06:00", at: "bank/hut" },
            { id: "watch", from: "09:00", at: "isle/tower" },
            { from: "18:00", at: "bank/hut" },
          ],
        },
      ],
    },
    {
      id: "una",
      name: "Una",
      schedules: [
        {
          id: "shift",
          source: "work",
          blocks: [{ id: "grind", from: "06:36", to: "12:00", at: "bank/mill", timing: "arrive" }],
        },
        { id: "rest", blocks: [{ from: "06:00", at: "bank/barn" }] },
        { id: "matins", source: "calendar", blocks: [{ from: "06:00", to: "06:30", at: "bank/0,1" }] },
      ],
    },
    {
      id: "pim",
      name: "Pim",
      schedules: [
        {
          id: "chores",
          blocks: [
            { from: "07:00", to: "08:00", at: "bank/3,2" },
            { from: "20:00", to: "22:00", at: "bank/5,2" },
          ],
        },
      ],
    },
  ],
});

/** A ring of cells, so that Ann's walk at 09:00 is as long by the north as by the south. At 08:00 a beat floods it. */
export const ring = () => ({
  format: 1,
  speed: 1,
  facts: { flood: false, winter: false },
  worlds: [{ id: "yard", grid: { rows: [".....", ".###.", "....."] }, places: { west: [0, 1], east: [4, 1] } }],
  story: [{ id: "rain", when: { time: { ">=": "08:00" } }, set: { flood: true } }],
  npcs: [
    {
      id: "ann",
      name: "Ann",
      schedules: [
        { id: "cold", when: { winter: true }, blocks: CROSSING },
        { id: "mild", blocks: CROSSING },
      ],
    },
    {
      id: "bo",
      name: "Bo",
      schedules: [
        {
          id: "bail",
          source: "work",
          when: { flood: true },
          blocks: [{ from: "12:00", to: "13:00", at: "yard/0,0", activity: "bail" }],
        },
        { id: "rest", blocks: [{ from: "00:00", at: "yard/0,2" }] },
      ],
    },
  ],
});
const CROSSING = [
  { from: "00:00", at: "yard/west" },
  { from: "09:00", at: "yard/east" },
];

/** Someone who goes from one location to another at 09:00, and back at 18:00. */
export const commuter = (name, from, to) => ({
  id: name.toLowerCase(),
  name,
  schedules: [
    {
      blocks: [
        { from: "00:00", at: from },
        { from: "09:00", at: to },
        { from: "18:00", at: from },
      ],
    },
  ],
});

/** A network of two edges. */
export const cave = () => ({
  format: 1,
  speed: 1,
  worlds: [
    {
      id: "cave",
      network: {
        nodes: { mouth: [0, 0, 0], bend: [8, 0, 0], pit: [8, -2, 6] },
        edges: [
          ["mouth", "bend"],
          ["bend", "pit"],
        ],
      },
    },
  ],
  npcs: [commuter("Cy", "cave/mouth", "cave/pit")],
});

/** Markup wherever a town file can name something. */
export const marked = () => ({
  format: 1,
  name: MARKUP,
  facts: { [MARKUP]: { one_of: [MARKUP, "plain"], default: MARKUP } },
  worlds: [
    { id: MARKUP, grid: { rows: ["....."] }, places: { [MARKUP]: [0, 0] } },
    { id: "far", places: ["off"] },
  ],
  npcs: [
    {
      id: MARKUP,
      name: MARKUP,
      tags: [MARKUP],
      schedules: [
        {
          id: MARKUP,
          blocks: [
            { id: MARKUP, from: "00:00", at: `${MARKUP}/${MARKUP}`, activity: MARKUP },
            { id: "away", from: "20:00", at: "far/off" },
          ],
        },
      ],
    },
  ],
});

/** Makes a function that gives the same random whole numbers on every run. */
export function dice() {
  let seed = 1;
  return (limit) => (seed = (seed * 48271) % 2147483647) % limit;
}

/** One open square of streets, in which everyone has a home, work and an evening out of her own. */
export function city(people, side = 256) {
  const below = dice();
  const isHouse = (x, y) => x % 16 >= 6 && y % 16 >= 6;
  const rows = Array.from({ length: side }, (_, y) =>
    Array.from({ length: side }, (_, x) => (isHouse(x, y) ? "#" : ".")).join(""),
  );
  const street = () => {
    const [x, y] = [below(side), below(side)];
    return isHouse(x, y) ? street() : `city/${x},${y}`;
  };
  return {
    format: 1,
    name: "City",
    speed: 4,
    worlds: [{ id: "city", grid: { rows } }],
    npcs: crowd(people, street, below),
  };
}

/** NPCs who each make five walks a day between locations that `somewhere` picks. */
export function crowd(people, somewhere, below) {
  const around = (hour) => `${String(hour + below(2)).padStart(2, "0")}:${String(below(60)).padStart(2, "0")}`;
  return Array.from({ length: people }, (_, index) => ({
    id: `n${index}`,
    name: `Citizen ${index}`,
    bindings: { home: somewhere() },
    schedules: [
      {
        id: "job",
        source: "work",
        blocks: [{ from: around(8), to: around(12), at: somewhere(), activity: "work", timing: "arrive" }],
      },
      {
        id: "life",
        blocks: [
          { from: "11:00", at: somewhere(), activity: "lunch" },
          { from: around(15), at: somewhere(), activity: "shop" },
          { from: around(18), at: somewhere(), activity: "drink" },
          { from: around(21), at: "@home", activity: "sleep" },
        ],
      },
    ],
  }));
}
