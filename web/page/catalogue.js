// The built-in puzzles and the visitor's own files, as shelves of thumbnails.

/** @import { PuzzleFile, Shelf } from "./types" */

import { send } from "./api.js";
import { make, part, svgUrl } from "./dom.js";
import { Draft, ownFiles } from "./drafts.js";
import { fragment } from "./links.js";
import { lang, say } from "./words.js";

/** @type {Map<string, Promise<string>>} */
const thumbnails = new Map();

/** @param {string} name */
function thumbnail(name) {
  const image = make("img", { alt: "" });
  const draw = async () =>
    svgUrl(await (await send("thumbnail", { name, lang: lang() }, {})).body.text());
  const src = thumbnails.get(lang() + name) ?? draw().catch(() => "icon.svg");
  thumbnails.set(lang() + name, src);
  src.then((src) => Object.assign(image, { src }));
  return image;
}

/**
 * @param {PuzzleFile} file
 * @param {string} href
 * @param {HTMLElement} image
 */
function card(file, href, image = make("img", { src: "icon.svg", alt: "" })) {
  const edited = new Draft(file).text === null ? "" : ` (${say().edited})`;
  // A built-in puzzle's name is English, and its summary is in the page's language.
  const names = [file.name, file.summary ?? ""];
  const [heading, beneath = ""] = lang() === "zh" && file.summary ? names.reverse() : names;
  return make(
    "a",
    { href },
    image,
    make("strong", {}, heading + edited),
    make("span", { className: "quiet" }, beneath),
  );
}

/** @param {Shelf} shelf */
export function showCatalogue({ given, families }) {
  const own = ownFiles().map((file) => card(file, fragment({ draft: file.key })));
  if (given) own.unshift(card(given, "#file"));
  const shelves = families.map(({ title, entries }) => ({
    title,
    cards: entries.map((file) => card(file, `#${file.name}`, thumbnail(file.name))),
  }));
  if (own.length > 0) shelves.unshift({ title: say().yourFiles, cards: own });
  const sections = shelves.map(({ title, cards }) =>
    make("section", {}, make("h2", {}, title), make("div", { className: "shelf" }, ...cards)),
  );
  part("families").replaceChildren(...sections);
}
