// A level as a grid of elements.

/** @import { Level, Look, ReadyGame } from "./types" */

import { make } from "../dom.js";
import { partsOf } from "./colours.js";
import { blank } from "./level.js";
import { shelvesOf } from "./tubes.js";

/** @param {string} colour As `#rrggbb`. */
function isLight(colour) {
  const [red = 0, green = 0, blue = 0] = partsOf(colour);
  return 299 * red + 587 * green + 114 * blue > 135_000;
}

/** @param {Look} look */
export function swatch({ text = "", colour, classes = "" }) {
  const face = make("span", { className: `swatch ${classes}`, textContent: text });
  if (colour)
    Object.assign(face.style, { background: colour, color: isLight(colour) ? "#23272e" : "#fff" });
  if (colour) face.classList.toggle("pale", Math.min(...partsOf(colour)) > 225);
  face.classList.toggle("long", text.length > 2 || /\p{Script=Han}{2}/u.test(text));
  face.style.setProperty("--letters", `${Math.max(6, ...text.split(" ").map((it) => it.length))}`);
  return face;
}

/**
 * @param {ReadyGame} game
 * @param {Level} level
 * @param {HTMLElement[]} cells One for each of the level's.
 */
export function arrange(game, level, cells) {
  const { rows, columns } = level;
  const tube = (/** @type {unknown} */ _, /** @type {number} */ column) =>
    make(
      "div",
      { className: "tube" },
      ...cells.filter((_, index) => index % columns === column),
      make("small", {}, game.caption?.(level, column) ?? String(column + 1)),
    );
  const [shelves, tubes] = game.isTubes
    ? [shelvesOf(level), Array.from({ length: columns }, tube)]
    : [[columns], []];
  const shelf = (/** @type {number} */ length) => make("div", {}, ...tubes.splice(0, length));
  const canvas = game.isTubes
    ? make("div", { className: "tubes" }, ...shelves.map(shelf))
    : make("div", { className: "cells" }, ...cells);
  const sizes = { columns: Math.max(...shelves), rows, shelves: shelves.length };
  for (const [name, size] of Object.entries(sizes))
    canvas.style.setProperty(`--${name}`, `${size}`);
  return canvas;
}

/** @param {ReadyGame} game */
export function miniature(game) {
  const level = game.adopt(game.sample) ?? blank(game);
  const cells = level.cells.map((_, index) =>
    make("span", { className: "cell" }, swatch(game.look(level, index))),
  );
  return make("div", { className: "miniature", ariaHidden: "true" }, arrange(game, level, cells));
}
