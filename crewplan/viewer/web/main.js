// Shows what the address asks for: a replay, two replays together, or the report.
import { data } from "common/data.js";
import { html } from "common/dom.js";
import { readLink } from "common/link.js";
import { loadRecord } from "common/records.js";
import { player } from "replay/player.js";
import { report } from "report/report.js";

const overview = data.report && report(data.report);
const main = html("main");
document.body.append(main);
let leave = () => {};
let visit = 0;

async function show() {
  const link = readLink();
  const thisVisit = ++visit;
  leave();
  leave = () => {};
  delete main.dataset.ready;
  const entries = overview ? overview.named(link.getAll("episode")) : [{ replay: "episode" }];
  const back = overview && html("a", { class: "back", href: overview.address() }, "← Report");
  try {
    if (entries.length === 0) {
      leave = overview.mount(main, link);
    } else {
      const loaded = await Promise.all(entries.map((entry) => loadRecord(entry.replay)));
      const replay = await player(loaded, back);
      if (thisVisit !== visit) return;
      leave = replay.mount(main, link);
    }
  } catch (error) {
    const cause =
      error.name === "Error" ? error.message : `its record seems to be damaged (${error.message}).`;
    const message = html("p", { role: "alert" }, `This episode cannot be shown: ${cause}`);
    main.replaceChildren(html("div", { class: "card problem" }, back, message));
  }
  main.dataset.ready = "";
}

addEventListener("hashchange", show);
show();
