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

test("a time that is none is marked, and changes nothing", async ({ page, viewer, millbrook }) => {
  await viewer.open(millbrook, { time: at("10:00") });
  await viewer.setClock("25:61");
  await expect(viewer.clock).toHaveAttribute("aria-invalid", "true");
  await expect(page.getByRole("slider", { name: "Time of day" })).toHaveAttribute("aria-valuetext", "10:00");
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

test("search finds people by name, activity and place", async ({ page, viewer, millbrook }) => {
  await viewer.open(millbrook);
  for (const [text, names] of [
    ["kettle", [/^Mira/]],
    ["STUDY", [/^Pip/, /^Wren/]],
    ["alder mine/face", [/^Bram/]],
    ["dragon", []],
  ]) {
    await page.getByRole("searchbox").fill(text);
    await expect(viewer.lanes).toHaveText(names);
  }
  await expect(page.getByText("Nothing matches “dragon”.")).toBeVisible();
});

test("a place's lane says who is there when", async ({ page, viewer, millbrook }) => {
  await viewer.open(millbrook);
  await viewer.button("Places").click();
  const desks = viewer.lane("school/desks");
  await expect(desks).toContainText("2/2");
  await desks.locator(".level").first().hover();
  await expect(page.getByRole("tooltip")).toHaveText("09:00–12:00 2 people at school/desks\nPip Alder, Wren Alder");
  await desks.click();
  await expect(viewer.world).toHaveValue("school");
});
