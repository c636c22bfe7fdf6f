// Draws the village. A real game has its own art, and this reads the letters of the world's file.

const CELL = 24;
/** @type {Record<string, string>} */
const COLOURS = {
  " ": "#6aa5d8",
  "#": "#8a5a44",
  T: "#3f7140",
  "^": "#8d8d86",
  f: "#b9a75a",
  "*": "#c98fb0",
  ".": "#8fbf6f",
};
const ROAD = "#d9c9a0";

export class MapView {
  #ground = document.createElement("canvas");
  #pen;

  /** @param {HTMLCanvasElement} canvas */
  static async load(canvas) {
    const world = await (await fetch("millbrook/worlds/town.json")).text();
    return new MapView(canvas, JSON.parse(world.replace(/^\s*\/\/.*/gm, "")).grid.rows);
  }

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {string[]} rows
   */
  constructor(canvas, rows) {
    canvas.width = this.#ground.width = rows[0].length * CELL;
    canvas.height = this.#ground.height = rows.length * CELL;
    this.#pen = penOf(canvas);
    const ground = penOf(this.#ground);
    rows.forEach((row, y) =>
      [...row].forEach((letter, x) => {
        ground.fillStyle = COLOURS[letter] ?? ROAD;
        ground.fillRect(x * CELL, y * CELL, CELL, CELL);
      }),
    );
  }

  /**
   * @param {readonly import("townclock/slim").Puppet[]} puppets
   * @param {Map<string, string>} names
   * @param {number} hour
   */
  draw(puppets, names, hour) {
    const pen = this.#pen;
    pen.drawImage(this.#ground, 0, 0);
    pen.fillStyle = `rgb(10 15 60 / ${Math.min(Math.max(Math.abs(hour - 13) - 6, 0) / 5, 0.55)})`;
    pen.fillRect(0, 0, pen.canvas.width, pen.canvas.height);
    Object.assign(pen, {
      font: "bold 24px system-ui, sans-serif",
      textAlign: "center",
      lineWidth: 5,
      lineJoin: "round",
    });
    for (const { id, position, state } of puppets.filter((puppet) => puppet.visible)) {
      const [x, y] = [(position[0] + 0.5) * CELL, (position[1] + 0.5) * CELL];
      pen.beginPath();
      pen.arc(x, y, CELL * 0.4, 0, 2 * Math.PI);
      pen.fillStyle = state === "walking" ? "#ffd23f" : "#fff";
      pen.stroke();
      pen.fill();
      const name = names.get(id) ?? id;
      const half = pen.measureText(name).width / 2;
      const middle = Math.min(Math.max(x, half), pen.canvas.width - half);
      pen.strokeText(name, middle, y - CELL * 0.8);
      pen.fillText(name, middle, y - CELL * 0.8);
    }
  }
}

/** @param {HTMLCanvasElement} canvas */
const penOf = (canvas) => /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
