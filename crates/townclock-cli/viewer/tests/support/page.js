import { readFileSync } from "node:fs";

import { MapPage } from "./map.js";
import { address } from "./programs.js";

/** The page as a user handles it. */
export class ViewerPage extends MapPage {
  /** Whether the test stops the server, so that the browser logs failed requests. */
  expectsOutage = false;

  constructor(page) {
    super(page);
    this.answer = page.getByTestId("answer");
    this.panel = page.getByRole("tabpanel");
    this.world = page.getByRole("combobox", { name: "World" });
    this.clock = page.getByRole("textbox", { name: "Time", exact: true });
    this.lanes = page.getByRole("listbox").getByRole("option");
    this.date = page.locator("#date");
    this.toast = page.locator("#toast");
    this.whatIfs = page.getByRole("list", { name: "What-ifs" }).getByRole("listitem");
  }

  async open(url, view) {
    await this.page.goto(address(url, view));
    await this.settle();
  }

  tab(name) {
    return this.page.getByRole("tab", { name }).click();
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: true });
  }

  lane(id) {
    return this.page.locator(`.lane[data-id="${id}"]`);
  }

  async setClock(time) {
    await this.clock.fill(time);
    await this.clock.press("Enter");
    await this.settle();
  }

  async openFile(file) {
    const chooser = this.page.waitForEvent("filechooser");
    await this.button("Open save or script").click();
    await (await chooser).setFiles(file);
  }

  async exportScript() {
    const download = this.page.waitForEvent("download");
    await this.button("Export script").click();
    return readFileSync(await (await download).path(), "utf8");
  }

  /** The tooltip of a location. */
  async hoverMap(name) {
    await this.page.mouse.move(...(await this.pixelOf(name)));
    return this.page.getByRole("tooltip");
  }
}
