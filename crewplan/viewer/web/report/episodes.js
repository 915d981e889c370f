// The list of episodes, a page at a time. Its filters and order are kept in the address.
import { button, card, choice, html, set, setText } from "common/dom.js";
import { writeLink } from "common/link.js";
import { searchBox, searchFor } from "common/search.js";
import { outcome } from "common/words.js";
import { columnsFor } from "report/columns.js";

const PAGE = 25;
const order = new Intl.Collator("en", { numeric: true }).compare;

export function episodeTable(episodes, series) {
  for (const episode of episodes) episode.outcome = outcome(episode);
  const columns = columnsFor(episodes, series);
  const filters = {
    series: {
      all: "All planners",
      value: (episode) => episode.series,
      words: (index) => series[index].label,
    },
    outcome: { all: "All outcomes", value: (episode) => episode.outcome.words, words: (words) => words },
    tier: { all: "All tiers", value: (episode) => episode.tier ?? "none", words: (tier) => `Tier ${tier}` },
    robots: {
      all: "All team sizes",
      value: (episode) => episode.robots,
      words: (count) => `Team of ${count}`,
    },
  };
  let state = {};
  const inputs = {
    search: searchBox("Search", "Planner, words, scene", () => change({ search: inputs.search.value })),
  };
  for (const [name, { all, value, words }] of Object.entries(filters)) {
    const values = [...new Set(episodes.map((episode) => `${value(episode)}`))].sort(order);
    inputs[name] = choice(all, [["", all], ...values.map((each) => [each, words(each)])], (chosen) =>
      change({ [name]: chosen }),
    );
  }
  const headings = columns.map(({ title, numeric }) => {
    const sort = () => change({ sort: title, down: state.sort === title && !state.down ? "1" : "" });
    return html("th", { class: numeric && "numeric" }, button(title, sort));
  });
  const [body, tally] = [html("tbody"), html("span", { class: "muted", role: "status" })];
  const turn = (by) => () => change({ page: `${Number(state.page ?? 0) + by}` });
  const [earlier, later] = [button("Previous", turn(-1)), button("Next", turn(1))];
  const link = () => new URLSearchParams(Object.entries(state).filter(([, value]) => value));

  function change(changes) {
    state = { ...state, page: "", ...changes };
    writeLink(link());
    show();
  }

  function matching() {
    const hasWords = searchFor(state.search ?? "");
    const found = episodes.filter((episode) => {
      const { task, instruction, scene, tier, outcome, reason } = episode;
      const text = [
        series[episode.series].label,
        task ?? episode.episode,
        instruction,
        scene,
        tier,
        outcome.words,
        reason,
      ].join(" ");
      const passes = ([name, { value }]) => !state[name] || `${value(episode)}` === state[name];
      return Object.entries(filters).every(passes) && hasWords(text);
    });
    const value = columns.find(({ title }) => title === state.sort)?.value;
    const compare = (a, b) => (typeof a === "number" && typeof b === "number" ? a - b : order(a, b));
    return value ? found.sort((a, b) => (state.down ? -1 : 1) * compare(value(a), value(b))) : found;
  }

  function show() {
    const found = matching();
    const first =
      PAGE * Math.max(0, Math.min(Number.parseInt(state.page, 10) || 0, Math.ceil(found.length / PAGE) - 1));
    const page = found.slice(first, first + PAGE);
    const cell = (episode) => (column) =>
      html("td", { class: column.numeric && "numeric" }, (column.show ?? column.value)(episode));
    body.replaceChildren(...page.map((episode) => html("tr", {}, columns.map(cell(episode)))));
    setText(
      tally,
      page.length ? `${first + 1} to ${first + page.length} of ${found.length}` : "No episode matches",
    );
    earlier.disabled = first === 0;
    later.disabled = first + PAGE >= found.length;
    for (const [name, input] of Object.entries(inputs)) input.value = state[name] ?? "";
    for (const [index, { title }] of columns.entries()) {
      set(headings[index], {
        "aria-sort": title === state.sort && (state.down ? "descending" : "ascending"),
      });
    }
  }

  const element = card(
    "list",
    "Episodes",
    html("div", { class: "tools" }, Object.values(inputs)),
    html(
      "div",
      { class: "scrolls", style: `--rows: ${Math.min(episodes.length, PAGE)}` },
      html("table", {}, html("thead", {}, html("tr", {}, headings)), body),
    ),
    html("div", { class: "tools" }, tally, earlier, later),
  );

  function restore(parts) {
    state = Object.fromEntries(parts);
    show();
  }

  function filterBy(chosen) {
    state = {};
    change(chosen);
    element.scrollIntoView();
  }
  return { element, link, restore, filterBy };
}
