// An NPC's own fields, and the form that adds one.

/** @import { Names, NpcOutline, Written } from "./types.js" */
import { select } from "../actions.js";
import { town } from "../data.js";
import { h } from "../dom.js";
import { go, redraw } from "../view.js";
import * as form from "./controls.js";
import { save } from "./session.js";
import { nameOfNpc } from "./sharing.js";
import { choose, names } from "./state.js";

/** @type {Written} What has been filled in so far. It is replaced as it changes. */
export let newNpc = {};

/** @param {NpcOutline} outline */
export function npcForm({ id: npc, value, bindings, locked }) {
  const slot = form.slotsOf("npc", value, (values) =>
    save(`Set ${Object.keys(values)} of ${nameOfNpc(npc)}`, { op: "set_npc", npc, values }),
  );
  const inherited = (/** @type {string} */ name) =>
    form.converted(
      form.member(slot("bindings"), name),
      (own) => own ?? bindings[name],
      (own) => own,
    );
  let added = "";
  const adder = form.text("such as home")(
    { key: "npc/new binding", get: () => "", set: (name = "") => (added = name.replace(/^@/, "")) },
    "New binding",
  );
  const bind = (/** @type {string} */ at) => form.member(slot("bindings"), added || "home").set(at);
  return form.folded(
    "Name, speed and bindings",
    false,
    form.unlessLocked(
      locked,
      form.fields(slot, [
        ["name", "Name", form.text(npc)],
        ["template", "Template", form.word("none", ...(names.value?.templates ?? []).map(({ id }) => id))],
        ["speed", "Speed", form.number("inherited")],
        ["tags", "Tags", form.texts()],
      ]),
      form.fields(
        inherited,
        Object.keys(bindings).map((name) => [name, `@${name}`, form.location]),
      ),
      h(
        "div",
        { class: "form" },
        h("span", {}, "New binding"),
        h("span", { class: "row" }, adder, form.pickButton("the new binding", bind)),
      ),
      h(
        "p",
        {},
        form.button("Delete NPC", () =>
          save(`Delete ${nameOfNpc(npc)}`, { op: "remove_npc", npc }, () => go({ npc: null, follow: false })),
        ),
      ),
    ),
  );
}

/** @param {Names} known */
export function newNpcForm({ templates, town_bindings: ofTown }) {
  /** @type {(key: string) => import("./types.js").Slot} */
  const slot = (key) => ({
    key: `new/${key}`,
    get: () => newNpc[key],
    set: (value) => ((newNpc = { ...newNpc, [key]: value }), redraw()),
  });
  const needs = () => {
    const template = templates.find(({ id }) => id === newNpc.template);
    const needed = template?.has_days ? template.bindings : ["home"];
    return { template, needed, optional: ofTown.filter((name) => !needed.includes(name)) };
  };
  const idOf = (/** @type {string} */ name) =>
    name
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]+/gu, "_")
      .replace(/^_|_$/g, "");
  const submit = (/** @type {Event} */ event) => {
    event.preventDefault();
    const [id, { template, needed, optional }] = [newNpc.id ?? idOf(newNpc.name ?? ""), needs()];
    const given = [...needed, ...optional].map((name) => [name, newNpc.bindings?.[name]]).filter(([, at]) => at);
    const schedules = template?.has_days
      ? undefined
      : [{ id: "usual", blocks: [{ from: "00:00", to: "24:00", at: "@home" }] }];
    const values = {
      id,
      name: newNpc.name,
      template: template?.id,
      bindings: given.length ? Object.fromEntries(given) : undefined,
      schedules,
    };
    void save(`Add ${newNpc.name ?? id}`, { op: "add_npc", values }, () => {
      newNpc = {};
      choose({ part: "npc", focus: "strip" });
      select(id);
    });
  };
  const { template, needed, optional } = needs();
  const bindings = (/** @type {string[]} */ list) =>
    form.fields(
      (name) => form.member(slot("bindings"), name),
      list.map((name) => [name, `@${name}`, form.location]),
    );
  return h(
    "form",
    { class: "stack", "aria-label": "New NPC", submit },
    h("h2", {}, "A new NPC"),
    form.fields(slot, [
      ["name", "Name", form.text()],
      ["id", "Id", form.text(idOf(newNpc.name ?? ""))],
      ["template", "Template", form.word("none", ...templates.map(({ id }) => id))],
    ]),
    needed.length > 0 && [
      h(
        "h3",
        {},
        template?.has_days ? "Places that the template needs" : "Where the NPC spends the day, to begin with",
      ),
      bindings(needed),
    ],
    optional.length > 0 && [h("h3", {}, "Places that events and beats may need"), bindings(optional)],
    !town.value?.worlds.length && h("p", { class: "soft" }, "The town needs a world first."),
    h(
      "div",
      { class: "row" },
      h("button", { class: "primary", "data-key": "add npc" }, "Add NPC"),
      form.button("Cancel", () => choose({ part: "npc" })),
    ),
  );
}
