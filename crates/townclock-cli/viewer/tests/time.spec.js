import { expect, test } from "./support/fixtures.js";
import { MILLBROOK, at, cli } from "./support/programs.js";
import { ferry } from "./support/towns.js";

const everyoneAt = (moment) => cli("where", MILLBROOK, "--at", moment).npcs;

test("scrubbing either way shows what the library answers", async ({ page, viewer, millbrook }) => {
  await viewer.open(millbrook);
  for (const time of ["19:10", "12:05", "07:40", "17:07", "00:00"]) {
    await page.getByRole("slider", { name: "Time of day" }).fill(String(at(time) / 60_000));
    await expect(viewer.clock).toHaveValue(time);
    await viewer.expectPositions(everyoneAt(time));
  }
});

test("it plays over midnight, forwards and backwards", async ({ page, viewer, millbrook }) => {
  await viewer.open(millbrook, { time: at("23:50") });
  await page.getByRole("combobox", { name: "Speed" }).selectOption("15");
  await viewer.button("Play").click();
  await expect(page.locator("#date")).toContainText("Day 2");
  await viewer.button("Play backwards").click();
  await expect(page.locator("#date")).toContainText("Day 1");
  await viewer.button("Pause").click();
  await viewer.settle();
  const time = Number(new URLSearchParams(new URL(page.url()).hash.slice(1)).get("time"));
  await viewer.expectPositions(everyoneAt(`1 ${new Date(time).toISOString().slice(11, 23)}`));
});

test("a picture that is shown while it plays is the library's, too", async ({ page, viewer, millbrook }) => {
  await viewer.open(millbrook, { time: at("07:25"), speed: 0.25 });
  await viewer.button("Play").click();
  const playing = await page.evaluate(async () => {
    const { frame } = await import("/js/data.js");
    for (const seen = new Set(); seen.size < 20; seen.add(frame.value.time)) await new Promise(requestAnimationFrame);
    return { time: frame.value.time, positions: [...frame.value.positions] };
  });
  const npcs = everyoneAt(`1 ${new Date(playing.time).toISOString().slice(11, 23)}`);
  const bram = npcs.findIndex(({ id }) => id === "bram");
  expect(npcs[bram].state).toBe("walking");
  expect(playing.positions.slice(4 * bram + 1, 4 * bram + 3)).toEqual(
    npcs[bram].position.map((coordinate) => expect.closeTo(coordinate, 3)),
  );
});

test("the calendar goes to any day, and back to an earlier one", async ({ page, viewer, millbrook }) => {
  await viewer.open(millbrook, { time: at("12:05") });
  const [date, typed] = [page.locator("#date"), page.getByRole("textbox", { name: "Go to day" })];
  await date.click();
  await typed.fill("smarch 3");
  await typed.press("Enter");
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("smarch");
  await typed.fill("year 2 winter 12");
  await typed.press("Enter");
  await expect(date).toContainText("winter 12, year 2");
  await viewer.expectPositions(everyoneAt("year 2 winter 12 12:05"));

  await date.click();
  await viewer.button("The season before").click();
  await page.getByRole("button", { name: /fall 16, year 2/ }).click();
  await viewer.expectPositions(everyoneAt("year 2 fall 16 12:05"));
});

test("the calendar reads a date as the page writes it", async ({ page, viewer, millbrook }) => {
  await viewer.open(millbrook, { day: 120 });
  const [written, typed] = [await viewer.date.textContent(), page.getByRole("textbox", { name: "Go to day" })];
  const goTo = async (text) => {
    if (!(await typed.isVisible())) await viewer.date.click();
    await typed.fill(text);
    await typed.press("Enter");
  };
  for (const [text, day] of [
    ["Tue, spring 2, year 1", 2],
    [written, 120],
    ["winter 12, year 2", 208],
    ["fri, Winter 12", 96],
    ["Day 6 (Sat, spring 6, year 1)", 6],
    ["day 3, 12:30", 3],
  ]) {
    await goTo(text);
    await expect(viewer.date, text).toContainText(`Day ${day} ·`);
  }
  await expect(viewer.clock).toHaveValue("12:30");
  for (const [text, cause] of [
    ["Wed, spring 2, year 1", "day 2 is Tue, spring 2, year 1, not a Wed"],
    ["Day 5 · Tue, spring 2, year 1", "is day 2, not day 5"],
    ["Tue, sprng 2, year 1", "did you mean spring"],
    ["Tue", "is not a day"],
  ]) {
    await goTo(text);
    await expect(page.getByRole("dialog").getByRole("alert")).toContainText(cause);
  }
});

test("Back undoes one step, and keeps the moment unless that step moved it", async ({ page, viewer, millbrook }) => {
  await viewer.open(millbrook);
  await viewer.lane("bram").getByText("Bram Alder").click();
  await viewer.button("The day after").click();
  await viewer.setClock("15:00");
  await page.goBack();
  await expect(viewer.answer).toBeHidden();
  await expect(viewer.date).toContainText("Day 2 ·");
  await expect(viewer.clock).toHaveValue("15:00");

  await viewer.date.click();
  await page.getByRole("button", { name: /spring 20, year 1/ }).click();
  await expect(viewer.date).toContainText("Day 20 ·");
  await page.goBack();
  await expect(viewer.date).toContainText("Day 2 ·");
  await page.goForward();
  await expect(viewer.date).toContainText("Day 20 ·");
});

test("a time that is none is refused with its cause, and the clock shows the true one", async ({
  page,
  viewer,
  millbrook,
}) => {
  await viewer.open(millbrook, { time: at("10:00") });
  for (const [text, cause] of [
    ["25:61", "minutes and seconds run to 59"],
    ["48:00", "hours run to 47"],
    ["noon", "write hours and minutes"],
  ]) {
    await viewer.setClock(text);
    await expect(viewer.clock).toHaveValue("10:00");
    await expect(viewer.toast).toContainText(`“${text}” is not a time: ${cause}`);
  }
  await viewer.clock.fill("11:00");
  await viewer.clock.press("Escape");
  await viewer.settle();
  await expect(viewer.clock).toHaveValue("10:00");
  await expect(page.getByRole("slider", { name: "Time of day" })).toHaveAttribute("aria-valuetext", "10:00");
});

test("24:30 is in the night that follows, as in a town file", async ({ viewer, millbrook, serve }) => {
  await viewer.open(millbrook);
  await viewer.setClock("24:30");
  await expect(viewer.date).toContainText("Day 2 ·");
  await expect(viewer.clock).toHaveValue("00:30");

  await viewer.open((await serve(ferry())).url);
  await viewer.setClock("24:30");
  await expect(viewer.date, "this town's days begin at 06:00").toContainText("Day 1 ·");
  await viewer.setClock("30:30");
  await expect(viewer.date).toContainText("Day 2 ·");
  await expect(viewer.clock).toHaveValue("06:30");
});

test("the timeline shows sources, walks, gaps and lateness", async ({ page, viewer, serve }) => {
  await viewer.open((await serve(ferry())).url);
  await expect(viewer.lane("odo").locator(".bar.walking")).toHaveCount(2);
  await expect(viewer.lane("pim").locator(".bar[data-source=gap]").first()).toHaveAttribute(
    "data-tip",
    /06:00–07:00 gap/,
  );
  await expect(viewer.lane("una").locator(".bar.trouble")).toHaveAttribute("data-tip", /7 min late/);
  await viewer.lane("una").locator(".bar.performing[data-source=work]").click();
  await expect(viewer.answer).toContainText("Una is at bank/mill, for work block grind");
  await page.getByRole("combobox", { name: "Show" }).selectOption("trouble");
  await expect(viewer.lanes).toHaveText([/^Una/]);
});
