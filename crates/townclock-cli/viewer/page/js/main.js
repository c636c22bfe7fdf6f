// Starts the page. Whenever the view or an answer changes, each part draws what has changed for it.

import { startCalendar } from "./calendar.js";
import { refresh } from "./data.js";
import { mark } from "./dom.js";
import { drawEditor, startEditor } from "./edit/editor.js";
import { refreshEditor } from "./edit/state.js";
import { drawExample, leaveExampleWithItsDay } from "./example.js";
import { startFiles } from "./files.js";
import { followGame } from "./game/clock.js";
import { drawGameControls } from "./game/controls.js";
import { drawHeader } from "./header.js";
import { startKeys } from "./keys.js";
import { drawMapBar, startMapBar } from "./map/bar.js";
import { startMapInput } from "./map/input.js";
import { drawMap, followHer, startMap } from "./map/map.js";
import { drawNotices } from "./notices.js";
import { drawPanel, startPanel } from "./panel/panel.js";
import { isWaiting, watchStatus } from "./server.js";
import { startTheme } from "./theme.js";
import { drawLanes, startLanes } from "./timeline/lanes.js";
import { drawTransport, playOn, startTransport } from "./timeline/transport.js";
import { drawWith, isBehind } from "./view.js";

for (const start of [
  startTheme,
  startMap,
  startMapBar,
  startMapInput,
  startTransport,
  startCalendar,
  startLanes,
  startPanel,
  startFiles,
  startEditor,
  startKeys,
]) {
  start();
}
drawWith((now) => {
  followGame(now);
  playOn(now);
  leaveExampleWithItsDay();
  refresh();
  refreshEditor();
  followHer();
  for (const draw of [
    drawGameControls,
    drawHeader,
    drawExample,
    drawPanel,
    drawTransport,
    drawLanes,
    drawMapBar,
    drawMap,
    drawEditor,
    drawNotices,
  ])
    draw();
  mark(document.body, "aria-busy", isWaiting() || isBehind());
});
void watchStatus();
