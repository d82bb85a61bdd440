// The screenshot that a level was read from, shown beside it with the doubtful places ringed.

/** @import { Box, Level, Picture, ReadyGame } from "./types" */

import { part, shape } from "../dom.js";
import { forget, recall, remember } from "../storage.js";

/** @type {Map<string, Picture>} The last one of each game. */
const pictures = new Map();

const key = (/** @type {ReadyGame} */ game) => `picture:${game.name}`;

/**
 * A phone may reload the page whenever its user looks at the game, so the picture is stored.
 * @param {ReadyGame} game
 * @param {Picture} picture
 */
export function keepPicture(game, picture) {
  pictures.set(game.name, picture);
  // It is in the gallery too, so there is nothing to warn of if it does not fit.
  if (!remember(key(game), picture)) forget(key(game));
}

/** @param {Box} box */
export const rectangle = ([x, y, width, height]) => ({ x, y, width, height });

/**
 * @param {ReadyGame} game
 * @param {Level} level
 * @param {number[]} marked Cells of the level.
 * @returns {boolean} Whether the level has one.
 */
export function showPicture(game, level, marked) {
  const isOwn = (/** @type {Picture | undefined} */ it) =>
    level.picture && it?.id === level.picture;
  if (level.picture && !isOwn(pictures.get(game.name))) pictures.set(game.name, recall(key(game)));
  const picture = pictures.get(game.name);
  part("original").hidden = !isOwn(picture);
  if (!picture || !isOwn(picture)) return false;
  const isResized = picture.places.length !== level.cells.length;
  const rings = marked.flatMap((index) => {
    const place = picture.places[index];
    return place && !isResized ? [shape("rect", rectangle(place))] : [];
  });
  const old = part("original").querySelector("image");
  const image = old?.getAttribute("href") === picture.url ? old : null;
  part("original").replaceChildren(
    shape(
      "svg",
      { viewBox: picture.box.join(" ") },
      image ?? shape("image", { href: picture.url, ...rectangle(picture.box) }),
      ...rings,
    ),
  );
  return true;
}
