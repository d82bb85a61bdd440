// The choice of variant, parameters and metric.

/** @import { Case, Controls, Written } from "./types" */

import { make, part } from "./dom.js";
import { say } from "./words.js";

/**
 * @param {string} name
 * @param {string[][]} options Each a value and its label.
 * @param {string} chosen
 * @param {(value: string) => void} onChoose
 */
function menu(name, options, chosen, onChoose) {
  const items = options.map(([value, label]) => make("option", { value, textContent: label }));
  const select = make("select", { name, onchange: () => onChoose(select.value) }, ...items);
  // After a choice by pointer, the arrow keys are meant for the game.
  select.onpointerdown = () => select.addEventListener("change", () => select.blur());
  select.value = chosen;
  return select;
}

/**
 * What is wrong with what is typed in the controls, if anything.
 * @returns {string | null}
 */
export function badControl() {
  const inputs = [...part("controls").querySelectorAll("input")];
  const bad = inputs.find((input) => !Number.isSafeInteger(input.valueAsNumber));
  return bad ? say().notWhole(bad.dataset.parameter ?? "") : null;
}

/**
 * @param {Controls} controls
 * @param {(chosen: Case | null) => void} onChange Hears `null` while a control holds nonsense.
 */
export function showControls(
  { variants, complete, params, metric, metrics, case: current },
  onChange,
) {
  let chosen = current;
  const change = (/** @type {Case} */ changes) => {
    chosen = { ...chosen, ...changes };
    onChange(badControl() ? null : chosen);
  };
  const labels = [];
  if (variants.length > 0) {
    const options = variants.map((name) => [name, name]);
    if (complete) options.unshift(["", say().noVariant]);
    const choose = (/** @type {string} */ name) => change({ variant: name || null, from: null });
    const select = menu("variant", options, chosen.variant ?? "", choose);
    labels.push(make("label", {}, say().variant, select));
  }
  for (const [name, value] of Object.entries(params)) {
    const input = make("input", { type: "number", name: `param-${name}`, value: String(value) });
    input.dataset.parameter = name;
    input.onchange = () => {
      const isWhole = Number.isSafeInteger(input.valueAsNumber);
      input.ariaInvalid = String(!isWhole);
      const params = { ...chosen.params, [name]: input.valueAsNumber };
      change(isWhole ? { from: null, params } : {});
    };
    labels.push(make("label", {}, name, input));
  }
  if (metric && metrics.length > 1) {
    const options = Object.entries(say().metrics).filter(([name]) => metrics.includes(name));
    const select = menu("metric", options, metric, (metric) => change({ metric }));
    labels.push(make("label", {}, say().metric, select));
  }
  const box = part("controls");
  const focused =
    box.contains(document.activeElement) && document.activeElement?.getAttribute("name");
  // Taking a focused input away would make it report a change.
  for (const input of box.querySelectorAll("input")) input.onchange = null;
  box.replaceChildren(...labels);
  const controls = labels.map((label) => label.control);
  controls.find((control) => control?.getAttribute("name") === focused)?.focus();
}

/**
 * The case without the settings that an edit of the text has since changed: the later one wins.
 * @param {Case} chosen
 * @param {Written | undefined} before
 * @param {Written} now
 * @returns {Case | null} `null` if it stands as it is.
 */
export function yieldToText(chosen, before, now) {
  if (!before || before.variant !== now.variant) return null;
  const settings = Object.entries(chosen.params ?? {});
  const kept = settings.filter(([name]) => before.params[name] === now.params[name]);
  const metric = before.metric === now.metric ? chosen.metric : null;
  if (kept.length === settings.length && metric === chosen.metric) return null;
  return { ...chosen, params: Object.fromEntries(kept), metric };
}
