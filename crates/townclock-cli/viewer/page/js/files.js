// Opening saves and scripts, and handing out scripts. Only bytes travel, never a path.

/** @import { Opening } from "./types.js" */
import { now, selected } from "./data.js";
import { byId, find, h } from "./dom.js";
import { withoutExample } from "./example.js";
import { clearToast, toast } from "./floating.js";
import { ask, causeOf, upload } from "./server.js";
import { split } from "./time.js";
import { go, scenario, view } from "./view.js";

export function startFiles() {
  const chooser = find("file", HTMLInputElement);
  byId("open").addEventListener("click", () => chooser.click());
  chooser.addEventListener("change", () => {
    void open(chooser.files?.[0]);
    chooser.value = "";
  });
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    void open(event.dataTransfer.files[0]);
  });
}

/** @param {File | undefined} chosen */
async function open(chosen) {
  if (!chosen) return;
  clearToast();
  try {
    const file = await upload(chosen);
    /** @type {Opening} */
    const opening = await ask({ opening: {} }, { file, changes: [] });
    const start = file === view.file ? {} : split(opening.file?.marks[0]?.time ?? opening.time);
    go({ ...withoutExample(), ...start, file, fileName: chosen.name, finding: null, tab: "replay" });
  } catch (error) {
    toast(`Cannot open ${chosen.name}: ${causeOf(error)}`);
  }
}

export async function exportScript() {
  try {
    const { script } = await ask({ export: { time: now(), npc: selected()?.id } }, scenario());
    const href = URL.createObjectURL(new Blob([script], { type: "application/jsonl" }));
    h("a", { href, download: "what-if.jsonl" }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    toast("Exported. Play it with `townclock run TOWN what-if.jsonl`, or open it here.");
  } catch (error) {
    toast(`Cannot export: ${causeOf(error)}`);
  }
}
