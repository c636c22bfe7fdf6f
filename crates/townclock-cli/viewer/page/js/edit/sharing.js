// Asks, before something that NPCs share is changed, whom the change is for.

/** @import { Shared } from "./types.js" */
import { day } from "../data.js";
import { fill, find, h, prose } from "../dom.js";
import { count } from "../words.js";

const MOST_NAMED = 24;
const dialog = find("sharing", HTMLDialogElement);

/** @param {string} id */
export const nameOfNpc = (id) => day.value?.person(id)?.name ?? id;

/**
 * @param {Shared} shared
 * @param {string} [npc]
 * @returns {Promise<"her" | "everyone" | "always" | undefined>}
 */
export function askWhom({ what, npcs, canBeCopied }, npc) {
  const always = h("input", { type: "checkbox" });
  const choice = (/** @type {string} */ value, /** @type {string} */ text, isFirst = false) =>
    h("button", { class: isFirst && "primary", autofocus: isFirst, click: () => dialog.close(value) }, text);
  const her = canBeCopied && npc !== undefined && nameOfNpc(npc);
  const more = npcs && npcs.length > MOST_NAMED ? ` and ${npcs.length - MOST_NAMED} more` : "";
  fill(
    dialog,
    h("h2", { id: "sharing-title" }, prose(`This changes ${what}`)),
    npcs
      ? h(
          "p",
          {},
          `It affects ${count(npcs.length, "NPC")}: `,
          h("b", {}, npcs.slice(0, MOST_NAMED).map(nameOfNpc).join(", ")),
          `${more}.`,
        )
      : h("p", {}, "It affects everyone who takes part in the event."),
    her &&
      h(
        "p",
        { class: "soft" },
        `To change only ${her}, the schedule is copied. Later changes to the original will not reach that copy.`,
      ),
    h("label", { class: "row" }, always, "Change it for everyone from now on, without asking"),
    h(
      "div",
      { class: "row wraps" },
      her && choice("her", `Only ${her}`, true),
      choice("everyone", "Change it for everyone", !her),
      choice("", "Cancel"),
    ),
  );
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    const reply = () =>
      dialog.returnValue === "everyone" && always.checked ? "always" : dialog.returnValue || undefined;
    dialog.addEventListener("close", () => resolve(/** @type {any} */ (reply())), { once: true });
  });
}
