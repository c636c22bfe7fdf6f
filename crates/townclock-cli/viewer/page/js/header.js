// The town's name, and a chip each for the opened file and the what-ifs.

import { closeFile } from "./actions.js";
import { town } from "./data.js";
import { byId, changeTest, fill, h, iconButton, write } from "./dom.js";
import { change, go, view } from "./view.js";
import { count, input } from "./words.js";

const changed = changeTest();

export function drawHeader() {
  const { file, fileName, changes } = view;
  if (!changed(town.value, file, fileName, changes)) return;
  write(byId("town-name"), town.value?.name || "Townclock");
  document.title = town.value?.name ? `${town.value.name} · Townclock` : "Townclock";
  fill(
    byId("chips"),
    file !== null && chip(fileName || "Opened file", "replay", "Close the file", closeFile),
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
