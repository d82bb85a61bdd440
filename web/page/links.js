// What the address's fragment says, and links that hold a puzzle. All of it is untrusted text.

/** @import { Case } from "./types" */

import { tell } from "./dom.js";
import { say } from "./words.js";

/** Begins the name of a parameter in a fragment. */
const PARAMETER = "set.";

/** @param {Record<string, string>} fields */
export const fragment = (fields) => `#${new URLSearchParams(fields)}`;

/**
 * @param {"text" | "steps"} view Whether it opens in the editor, or as a solution to follow.
 * @param {string} text
 * @param {Case} chosen
 */
export function puzzleLink(view, text, { params = {}, without = [], ...rest } = {}) {
  const settings = Object.entries(params).map(([name, value]) => [PARAMETER + name, `${value}`]);
  const others = Object.entries(rest).filter(([, value]) => value);
  const dropped = without.map((name) => ["without", name]);
  const fields = /** @type {string[][]} */ ([[view, text], ...others, ...settings, ...dropped]);
  return `#${new URLSearchParams(fields)}`;
}

/**
 * @param {URLSearchParams} fields
 * @returns {Case}
 */
export function caseIn(fields) {
  const params = [...fields]
    .filter(([name, value]) => name.startsWith(PARAMETER) && Number.isSafeInteger(Number(value)))
    .map(([name, value]) => [name.slice(PARAMETER.length), Number(value)]);
  const [variant, metric, from] = ["variant", "metric", "from"].map((name) => fields.get(name));
  return {
    variant,
    metric,
    from,
    without: fields.getAll("without"),
    params: Object.fromEntries(params),
  };
}

/** @param {string} link A fragment. */
export async function share(link) {
  const { href } = new URL(link, location.href);
  try {
    await navigator.clipboard.writeText(href);
    tell(say().copied);
  } catch {
    // A page that came over plain HTTP has no clipboard.
    prompt(say().copyThis, href);
  }
}
