// A finding's tried fixes, each a button.

/** @import { Issue } from "../types.js" */
import { findings } from "../data.js";
import { h, prose } from "../dom.js";
import { canWrite, saveFix } from "./session.js";

/** @param {Issue} issue */
export function fixButtons(issue) {
  const index = findings.value?.issues?.indexOf(issue) ?? -1;
  if (!canWrite() || index < 0 || !issue.fixes?.length) return false;
  const fixes = issue.fixes.map(({ description, by_hand: byHand }, number) => {
    const click = () => saveFix(`Fix: ${description.replaceAll("`", "")}`, [index, number], issue.npc);
    return byHand
      ? h("p", { class: "soft" }, prose(`By hand: ${description}; ${byHand}.`))
      : h(
          "button",
          { class: "fix", "data-key": `fix ${index} ${number}`, click },
          h("b", {}, "Fix:"),
          " ",
          h("span", {}, prose(description)),
        );
  });
  return h("div", { class: "stack" }, fixes);
}
