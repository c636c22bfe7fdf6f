import { expect } from "@playwright/test";

/** The map is a canvas, so the page's own modules say where things are on it. It takes Playwright's page or Puppeteer's. */
export class MapPage {
  constructor(page) {
    this.page = page;
  }

  /** Waits until every answer has come and is drawn. */
  async settle() {
    await this.page.evaluate(async () => {
      for (let frames = 0; frames < 2; frames++) await new Promise(requestAnimationFrame);
    });
    await this.page.waitForSelector("body[aria-busy=false]");
  }

  /** By id: the world and the coordinates that the map is drawing. */
  async positions() {
    await this.settle();
    return this.page.evaluate(async () => {
      const { town, day, positions } = (await import("/js/data.js")).frame.value;
      const entry = ({ id }, index) => [
        id,
        {
          world: town.worlds[positions[4 * index]]?.id ?? null,
          at: [...positions.slice(4 * index + 1, 4 * index + 4)],
        },
      ];
      return Object.fromEntries(day.people.map(entry));
    });
  }

  /** Where a location of the world in view, or a world of the overview, is in the window. */
  async pixelOf(name) {
    await this.settle();
    return this.page.evaluate(async (label) => {
      const [{ town }, { top }, { overviewOf }] = await Promise.all(
        ["data", "map/map", "map/overview"].map((file) => import(`/js/${file}.js`)),
      );
      const [x, y] = top.toScreen(
        town.value.locate(label)?.at ?? overviewOf(town.value).centres[town.value.world(label).index],
      );
      const box = top.context.canvas.getBoundingClientRect();
      return [box.left + x, box.top + y];
    }, name);
  }

  async clickMap(name) {
    await this.page.mouse.click(...(await this.pixelOf(name)));
    await this.settle();
  }

  /** The colour that a layer, `ground` or `map`, really has at a location or some pixels from it, as CSS writes it. */
  async colourAt(layer, name, [right, down] = [0, 0]) {
    const [left, top] = await this.pixelOf(name);
    return this.page.evaluate(
      ([id, [x, y]]) => {
        const canvas = document.getElementById(id);
        const box = canvas.getBoundingClientRect();
        const copy = new OffscreenCanvas(1, 1).getContext("2d");
        copy.drawImage(canvas, -Math.floor(x - box.left), -Math.floor(y - box.top));
        const [red, green, blue, alpha] = copy.getImageData(0, 0, 1, 1).data;
        return alpha ? `rgb(${red}, ${green}, ${blue})` : "none";
      },
      [layer, [left + right, top + down]],
    );
  }

  /** How far one location is drawn from another, in pixels. */
  async step(from, to) {
    const [start, end] = [await this.pixelOf(from), await this.pixelOf(to)];
    return end.map((coordinate, axis) => Math.round(coordinate - start[axis]) + 0);
  }

  /** Has each canvas note the texts on it, as `written`. Call it before the page opens. */
  noteTexts() {
    return this.page.addInitScript(() => {
      const { fillText, clearRect } = CanvasRenderingContext2D.prototype;
      Object.assign(CanvasRenderingContext2D.prototype, {
        clearRect(...rest) {
          this.canvas.written = [];
          clearRect.apply(this, rest);
        },
        fillText(...rest) {
          this.canvas.written.push(rest);
          fillText.apply(this, rest);
        },
      });
    });
  }

  /** The texts on a layer. */
  async texts(layer) {
    await this.settle();
    return this.page.evaluate((id) => document.getElementById(id).written.map(([text]) => text), layer);
  }

  /** A colour of the theme. */
  colour(name) {
    return this.page.evaluate(async (key) => (await import("/js/theme.js")).colours[key], name);
  }

  /** Checks everyone on the map against answers of `townclock where`. */
  async expectPositions(npcs) {
    const shown = await this.positions();
    expect(npcs.length).toBeGreaterThan(0);
    for (const { id, world, position } of npcs) {
      expect(shown[id].world, id).toBe(world);
      position?.forEach((coordinate, axis) => expect(shown[id].at[axis], id).toBeCloseTo(coordinate, 3));
    }
  }
}
