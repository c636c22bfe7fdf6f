// The town's name, and a chip for each way in which the game shown is not a plain new one.

import { closeOpening } from "./actions.js";
import { town } from "./data.js";
import { byId, changeTest, fill, h, iconButton, write } from "./dom.js";
import { change, go, view } from "./view.js";
import { count, input, settings } from "./words.js";

const changed = changeTest();

export function drawHeader() {
  const { example, file, fileName, changes } = view;
  if (!changed(town.value, example, file, fileName, changes)) return;
  write(byId("town-name"), town.value?.name || "Townclock");
  document.title = town.value?.name ? `${town.value.name} · Townclock` : "Townclock";
  const facts = settings(example?.facts ?? {});
  fill(
    byId("chips"),
    file !== null && chip(fileName || "Opened file", "replay", "Close the file", closeOpening),
    example && chip(`Example: day ${example.day}${facts && `, ${facts}`}`, "check", "Leave the example", closeOpening),
    changes.length > 0 &&
      chip(
        changes.length === 1 ? `What if: ${input(changes[0].line)}` : count(changes.length, "what-if"),
        "whatif",
        "Undo all what-ifs",
        () => go({ changes: [] }),
      ),
  );
}

/**
 * @param {string} text
 * @param {string} tab
 * @param {string} closeLabel
 * @param {() => void} close
 */
function chip(text, tab, closeLabel, close) {
  return h(
    "span",
    { class: "chip" },
    h("button", { title: text, click: () => change({ tab }) }, text),
    iconButton("close", closeLabel, close),
  );
}
