// Figures and bar charts.

import { make } from "./dom.js";
import { digits, say } from "./words.js";

/** More bars than this are added together in runs. */
const MOST_BARS = 120;

/** @param {string[][]} pairs Each a name and its value. */
export function facts(pairs) {
  const items = pairs.map(([name = "", value = ""]) =>
    make("div", {}, make("dt", {}, name), make("dd", {}, value)),
  );
  return make("dl", { className: "facts" }, ...items);
}

/**
 * @param {string} title
 * @param {[number | string, number | string][]} counts Each a distance and a count, nearest first.
 */
export function barChart(title, counts) {
  const run = Math.ceil(counts.length / MOST_BARS);
  const groups = [];
  for (let first = 0; first < counts.length; first += run) {
    const members = counts.slice(first, first + run);
    const label = [...new Set([members[0]?.[0], members.at(-1)?.[0]])].join("–");
    groups.push({ label, total: members.reduce((sum, [, count]) => sum + BigInt(count), 0n) });
  }
  const peak = groups.toSorted((a, b) => Number(b.total - a.total))[0]?.total ?? 0n;
  const bars = groups.map(({ label, total }) => {
    const bar = make("div", { title: `${label}: ${digits(total)}` });
    bar.style.height = `max(1px, ${(100 * Number(total)) / Number(peak)}%)`;
    return bar;
  });
  const axis = [counts[0]?.[0], say().peak(digits(peak)), counts.at(-1)?.[0]];
  return make(
    "figure",
    {},
    make("figcaption", {}, title),
    make("div", { className: "bars", role: "img", ariaLabel: title }, ...bars),
    make("div", { className: "axis" }, ...axis.map((mark) => make("span", {}, String(mark)))),
  );
}
