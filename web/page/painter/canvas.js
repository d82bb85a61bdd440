// A level as a grid of elements.

/** @import { Level, Look, ReadyGame } from "./types" */

import { make } from "../dom.js";

/** @param {string} colour As `#rrggbb`. */
function isLight(colour) {
  const [red = 0, green = 0, blue = 0] = [1, 3, 5].map((at) =>
    Number.parseInt(colour.slice(at, at + 2), 16),
  );
  return 299 * red + 587 * green + 114 * blue > 135_000;
}

/** @param {Look} look */
export function swatch({ text = "", colour, classes = "" }) {
  const face = make("span", { className: `swatch ${classes}`, textContent: text });
  if (colour)
    Object.assign(face.style, { background: colour, color: isLight(colour) ? "#23272e" : "#fff" });
  face.classList.toggle("long", text.length > 2 || /\p{Script=Han}{2}/u.test(text));
  return face;
}

/**
 * @param {ReadyGame} game
 * @param {Level} level
 * @param {HTMLElement[]} cells One for each of the level's.
 */
export function arrange(game, { columns }, cells) {
  const tube = (/** @type {unknown} */ _, /** @type {number} */ column) =>
    make(
      "div",
      { className: "tube" },
      make("div", {}, ...cells.filter((_, index) => index % columns === column)),
      make("small", {}, String(column + 1)),
    );
  const canvas = game.isTubes
    ? make("div", { className: "tubes" }, ...Array.from({ length: columns }, tube))
    : make("div", { className: "cells" }, ...cells);
  canvas.style.setProperty("--columns", String(columns));
  return canvas;
}

/** @param {ReadyGame} game */
export function miniature(game) {
  const level = game.adopt(game.sample) ?? game.blank();
  const cells = level.cells.map((_, index) =>
    make("span", { className: "cell" }, swatch(game.look(level, index))),
  );
  return make("div", { className: "miniature", ariaHidden: "true" }, arrange(game, level, cells));
}
