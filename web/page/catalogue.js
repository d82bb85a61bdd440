// The built-in puzzles, as shelves of thumbnails.

/** @import { PuzzleFile, Shelf } from "./types" */

import { find, make, part } from "./dom.js";
import { draftOf } from "./drafts.js";
import { say } from "./words.js";

/**
 * @param {Shelf} shelf
 * @param {(file: PuzzleFile) => void} onChoose
 */
export function browse({ given, families }, onChoose) {
  const dialog = find("catalogue", HTMLDialogElement);
  const card = (/** @type {PuzzleFile} */ file) => {
    const onclick = () => {
      dialog.close();
      onChoose(file);
    };
    const src = file === given ? "icon.svg" : `thumbnails/${file.name}`;
    const edited = draftOf(file).text === null ? "" : ` (${say().edited})`;
    return make(
      "button",
      { type: "button", value: file.name, onclick },
      make("img", { src, alt: "", loading: "lazy" }),
      make("strong", {}, file.name + edited),
      make("span", { className: "quiet" }, file.summary ?? ""),
    );
  };
  const own = given ? [{ title: say().yourFile, entries: [given] }] : [];
  const sections = [...own, ...families].map(({ title, entries }) =>
    make(
      "section",
      {},
      make("h3", {}, title),
      make("div", { className: "shelf" }, ...entries.map(card)),
    ),
  );
  part("families").replaceChildren(...sections);
  dialog.showModal();
}
