import { expect, test } from "./support/fixtures.js";
import { cli, whatIf } from "./support/programs.js";
import { ferry, ring } from "./support/towns.js";

test("a finding sets the day and the facts of its example, and shows the place", async ({ page, viewer, serve }) => {
  const town = ferry();
  town.npcs[0].schedules[0].when = { any: [{ holiday: true }, { not: { weekday: "Thu" } }] };
  const { url, file } = await serve(town);
  const { issues } = cli("check", file);
  await viewer.open(url);
  await viewer.tab("Check");
  await expect(viewer.panel.locator(".finding")).toHaveCount(issues.length);
  await viewer.panel.getByRole("button", { name: /unreachable/ }).click();

  const { example } = issues.find(({ code }) => code === "unreachable");
  expect(example.day % 7).toBe(4);
  await expect(page.locator("#date")).toContainText(`Day ${example.day} · Thu`);
  await expect(page.locator("#example")).toContainText("bridge_out = true");
  await expect(viewer.clock).toHaveValue("09:00");
  await expect(viewer.world).toHaveValue("isle");
  await expect(page).toHaveURL(/place=isle%2Ftower/);
  await viewer.button("See why").click();
  await expect(viewer.panel).toContainText("The door bridge is shut");
  await viewer.button("Leave the example").click();
  await expect(viewer.lane("odo").locator(".bar.trouble")).toHaveCount(0);
});

test("playing backwards leaves an example for the day before", async ({ page, viewer, millbrook }) => {
  await viewer.open(millbrook, { example: { day: 4, facts: {} }, day: 4, time: 1000, speed: 1 });
  await expect(page.locator("#example")).toBeVisible();
  await viewer.button("Play backwards").click();
  await expect(viewer.toast).toHaveText("The example was of day 4. This is your own game again.");
  await expect(viewer.clock).toHaveValue(/^23:[0-4]|^23:5[0-8]/);
  await expect(viewer.date).toContainText("Day 3 ·");
  await expect(page.locator("#example")).toBeHidden();
});

test("a gap and a shared spot show at their own times, and stay chosen as others are mended", async ({
  page,
  viewer,
  serve,
  write,
}) => {
  const town = ferry();
  town.npcs[2].schedules[0].blocks[1].at = "bank/barn";
  await viewer.open((await serve(town)).url, { tab: "check" });
  await viewer.panel.getByRole("button", { name: /Pim: no block covers 22:00/ }).click();
  await expect(viewer.clock).toHaveValue("22:00");
  await viewer.panel.getByRole("button", { name: /both stand at bank\/barn from 20:03/ }).click();
  await expect(viewer.clock).toHaveValue("20:03");

  const [tab, chosen] = [page.getByRole("tab", { name: "Check" }), viewer.panel.locator("[aria-current=true]")];
  const before = await viewer.panel.locator(".finding").count();
  town.npcs[0].schedules[1].blocks[1].at = "bank/jetty";
  write("town/town.json", town);
  await expect(viewer.panel.locator(".finding")).toHaveCount(before - 1);
  await expect(chosen).toContainText("both stand at bank/barn");

  write("town/town.json", "{");
  await expect(viewer.panel).toContainText("The town cannot be read");
  await expect(tab).toHaveText("Check1");
  write("town/town.json", ferry());
  await expect(viewer.panel.getByRole("button", { name: /unreachable/ })).toBeVisible();
  await expect(chosen).toHaveCount(0);
});

test("each kind of finding plays its own minute", async ({ page, viewer, serve }) => {
  const go = (hour, from, to) => ({
    command: "GO_TO_LOCATION",
    start_hour: hour,
    map_name: "lane",
    start_location: [from, 0],
    end_location: [to, 0],
  });
  const stay = (from, to, x) => ({ from, to, at: `lane/${x},1` });
  const home = (x) => ({ id: "home", blocks: [{ from: "00:00", at: `lane/${x},1` }] });
  const stops = [
    { at: "lane/4,1", wait: 30 },
    { at: "isle/tower", wait: 30 },
  ];
  const npcs = [
    { id: "jumper", schedules: [{ is_default: true, commands: [go(8, 9, 2), go(15, 4, 9)] }] },
    {
      id: "busy",
      schedules: [
        { id: "shop", source: "work", blocks: [stay("08:00", "12:00", 1)] },
        { id: "bar", source: "work", blocks: [stay("18:00", "22:00", 2)] },
        home(0),
      ],
    },
    { id: "guest", tags: ["guest"], schedules: [home(5)] },
    {
      id: "guard",
      schedules: [{ blocks: [stay("00:00", "20:00", 3), { ...stay("20:00", "24:00", 3), patrol: stops }] }],
    },
    { id: "sitter", schedules: [home(9)] },
    { id: "comer", speed: 1.5, schedules: [{ blocks: [stay("00:00", "13:00", 8), stay("13:00", "24:00", 9)] }] },
  ];
  const events = [
    { id: "fair", who: { tag: "guest" }, blocks: [stay("10:00", "12:00", 6)] },
    { id: "race", who: { tag: "guest" }, blocks: [stay("11:00", "14:00", 7)] },
  ];
  const worlds = [
    { id: "lane", grid: { rows: ["..........", ".........."] } },
    { id: "isle", places: ["tower"] },
  ];
  await viewer.open((await serve({ format: 1, speed: 1, worlds, npcs, events })).url, { tab: "check" });
  const play = async (code, time) => {
    await viewer.panel.getByRole("button", { name: code }).click();
    await expect(viewer.clock, code).toHaveValue(time);
    return viewer.positions();
  };
  expect((await play("teleport", "15:00")).jumper.at).toEqual([4, 0, 0]);
  await expect(page).toHaveURL(/place=lane%2F4%2C0/);
  await play("dropped-schedule", "18:00");
  await play("event-clash", "11:00");
  await play("unreachable", "20:31");
  expect((await play("shared-spot", "13:00")).comer.at, "she arrives 40 seconds into the minute").toEqual([9, 1, 0]);
});

test("an example says what it holds still, ends with its day, and loses no what-if", async ({
  page,
  viewer,
  serve,
}) => {
  const town = { ...ferry(), facts: { ...ferry().facts, flood: false }, story: ring().story, crest: "owl" };
  const changes = [whatIf({ op: "set", values: { tide: 5 } })];
  await viewer.open((await serve(town)).url, { tab: "check", changes });
  const [example, chips] = [page.locator("#example"), page.locator("#chips")];
  const endings = [
    () => viewer.button("Leave the example").click(),
    () => viewer.button("The day after").click(),
    // This finding has no example of its own.
    () => viewer.panel.getByRole("button", { name: /no field/ }).click(),
  ];
  for (const end of endings) {
    await viewer.panel.getByRole("button", { name: /unreachable/ }).click();
    await expect(example).toContainText(/bridge_out = true.*The story is held still.*Set aside meanwhile: 1 what-if/);
    await expect(chips).toBeEmpty();
    await end();
    await expect(example).toBeHidden();
    await expect(chips).toHaveText("What if: tide = 5");
  }
  await viewer.setClock("10:00");
  await viewer.tab("What if");
  await expect(page.getByRole("switch", { name: "flood" }), "the story runs again").toBeChecked();
  await expect(page.getByRole("switch", { name: "bridge_out" })).not.toBeChecked();
});
