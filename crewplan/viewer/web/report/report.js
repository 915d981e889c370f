// The report of runs: figures, charts, causes of failure and the list of episodes.
import { data } from "common/data.js";
import { card, html } from "common/dom.js";
import { themeButton } from "common/theme.js";
import { counted } from "common/words.js";
import { causes } from "report/causes.js";
import { charts } from "report/charts.js";
import { drift } from "report/drift.js";
import { episodeTable } from "report/episodes.js";
import { findings, tierScores } from "report/findings.js";
import { marker } from "report/marker.js";

export function report(content) {
  const { title, notices, series, tables, tiers, instructions, columns, rows } = content;
  const episodes = rows.map((row) => Object.fromEntries(columns.map((name, index) => [name, row[index]])));
  // Planners in different runs may share a name, and so may their episodes.
  for (const each of episodes)
    Object.assign(each, {
      address: `${each.series + 1}/${each.episode}`,
      instruction: instructions[each.instruction],
    });
  const list = episodeTable(episodes, series);
  const [headline, ...others] = tables;
  const element = html(
    "div",
    { class: "report" },
    html(
      "header",
      {},
      html(
        "div",
        { class: "card-head" },
        html("h1", { dir: "auto" }, `${title} · ${counted(rows.length, "episode")}`),
        themeButton(),
      ),
      series.map(introduction),
      notices.map((notice) => html("p", { class: "notice" }, notice)),
    ),
    headline && [
      findings(content),
      [headline, tierScores(content)].filter(Boolean).map(figures),
      drift(content),
      charts(content),
      causes(series, list.filterBy),
    ],
    list.element,
    headline && html("details", {}, html("summary", {}, "More tables"), [...others, ...tiers].map(figures)),
  );
  let scrolled = 0;

  function mount(main, link) {
    list.restore(link);
    main.replaceChildren(element);
    scrollTo(0, scrolled);
    return () => {
      scrolled = scrollY;
    };
  }
  const named = (addresses) =>
    addresses.map((address) => episodes.find((each) => each.address === address) ?? {});
  return { mount, named, address: () => `#${list.link()}` };
}

function introduction({ label, model, env, privileged, tell, memory, episodes }, index) {
  const facts = [`model: ${model}`, `simulator: ${data.simulators[env]}`, counted(episodes, "episode")];
  const given = privileged ? data.privilege : tell === "goal" && data.told;
  const words = html(
    "span",
    { class: "muted" },
    [...facts, given, memory && data.remembers].filter(Boolean).join(" · "),
  );
  return html("p", { class: "series" }, marker(index), html("b", {}, label), " ", words);
}

const isWarning = (note) => note.startsWith("Warning");

function figures({ title, header, rows, notes }) {
  const line = (tag) => (cells) =>
    html(
      "tr",
      {},
      cells.map((cell) => html(tag, {}, cell)),
    );
  const table = html(
    "table",
    {},
    html("thead", {}, line("th")(header)),
    html("tbody", {}, rows.map(line("td"))),
  );
  return card(
    "figures",
    title,
    null,
    html("div", { class: "scrolls", tabindex: 0 }, table),
    html("p", { class: "muted" }, notes.filter((note) => !isWarning(note)).join(" ")),
    notes.filter(isWarning).map((note) => html("p", { class: "notice" }, note)),
  );
}
