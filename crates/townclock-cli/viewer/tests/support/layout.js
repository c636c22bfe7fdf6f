/** Runs in the page. It lists what spills out of its box, the panel's broken words, and a search that is cramped. */
export function layoutFaults() {
  const faults = [];
  for (const box of document.querySelectorAll("html, #top, #map-bar, #transport, #dock-foot, #legend, #tabs, #panel")) {
    if (box.scrollWidth > box.clientWidth || (box.id !== "panel" && box.scrollHeight > box.clientHeight + 1))
      faults.push(`#${box.id} spills`);
  }
  const [texts, range] = [
    document.createTreeWalker(document.getElementById("panel"), NodeFilter.SHOW_TEXT),
    new Range(),
  ];
  while (texts.nextNode()) {
    for (const { 0: word, index } of texts.currentNode.data.matchAll(/[a-z]+/gi)) {
      range.setStart(texts.currentNode, index);
      range.setEnd(texts.currentNode, index + word.length);
      if (new Set([...range.getClientRects()].map((box) => box.top)).size > 1) faults.push(`${word} is broken`);
    }
  }
  if (document.getElementById("search").offsetWidth < 200) faults.push("the search is narrow");
  return faults;
}
