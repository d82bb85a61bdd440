// The choice of variant, parameters and metric.

/** @import { Case, Controls } from "./types" */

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
  select.value = chosen;
  return select;
}

/**
 * @param {Controls} controls
 * @param {(chosen: Case) => void} onChange
 */
export function showControls({ variants, complete, params, metric, case: chosen }, onChange) {
  const labels = [];
  if (variants.length > 0) {
    const options = variants.map((name) => [name, name]);
    if (complete) options.unshift(["", say().noVariant]);
    const choose = (/** @type {string} */ variant) => onChange({ variant: variant || null });
    labels.push(
      make("label", {}, say().variant, menu("variant", options, chosen.variant ?? "", choose)),
    );
  }
  for (const [name, value] of Object.entries(params)) {
    const input = make("input", { type: "number", name: `param-${name}`, value: String(value) });
    input.onchange = () => {
      if (!Number.isSafeInteger(input.valueAsNumber)) return;
      onChange({
        ...chosen,
        from: null,
        params: { ...chosen.params, [name]: input.valueAsNumber },
      });
    };
    labels.push(make("label", {}, name, input));
  }
  if (metric) {
    const choose = (/** @type {string} */ metric) => onChange({ ...chosen, metric });
    labels.push(
      make(
        "label",
        {},
        say().metric,
        menu("metric", Object.entries(say().metrics), metric, choose),
      ),
    );
  }
  const box = part("controls");
  const focused =
    box.contains(document.activeElement) && document.activeElement?.getAttribute("name");
  box.replaceChildren(...labels);
  const controls = labels.map((label) => label.control);
  controls.find((control) => control?.getAttribute("name") === focused)?.focus();
}
