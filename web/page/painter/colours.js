// The colours of a level: the painter's own, and those that came with a text or a screenshot.

/** @import { Level, Look, Tool } from "./types" */

import { inWords } from "../words.js";
import { emptyLook, writeColours } from "./level.js";

/** @type {[string, string, string][]} Each has its English name, its Chinese name and its shade. */
const COLOURS = [
  ["red", "红", "#d93025"],
  ["orange", "橙", "#f28c1e"],
  ["yellow", "黄", "#f5dc3c"],
  ["lime", "浅绿", "#a4e05a"],
  ["green", "绿", "#1e8e3e"],
  ["teal", "青", "#1fb5a8"],
  ["sky", "浅蓝", "#7cc4f5"],
  ["blue", "蓝", "#2a5bd7"],
  ["purple", "紫", "#7b3fb5"],
  ["pink", "粉", "#f48fb1"],
  ["brown", "棕", "#7a4a22"],
  ["grey", "灰", "#8d959e"],
  ["olive", "橄榄", "#7d8420"],
  ["navy", "深蓝", "#1a2a66"],
  ["white", "白", "#fbfaf6"],
  ["black", "黑", "#23272e"],
];
/** Names that a text or a screenshot may bring, each in English and Chinese. The first match counts. */
const NAMES = [
  ["cyan", "青"],
  ...COLOURS.flatMap(([en, zh]) => [
    [`light ${en}`, `浅${zh}`],
    [`dark ${en}`, `深${zh}`],
  ]),
  ...COLOURS,
  ["gray", "灰"],
  ["lime", "草绿"],
  ["olive", "橄榄绿"],
  ["navy", "藏青"],
  ["magenta", "品红"],
  ["mint", "薄荷绿"],
  ["wine", "酒红"],
];
/** Shades are taken for one another if their red, green and blue differ by less in all. */
const ALIKE = 60;

/** @param {string} shade As `#rrggbb`. */
export const partsOf = (shade) =>
  [1, 3, 5].map((at) => Number.parseInt(shade.slice(at, at + 2), 16));

/**
 * @param {string} one
 * @param {string} other
 */
function areAlike(one, other) {
  const gaps = partsOf(one).map((part, index) => Math.abs(part - (partsOf(other)[index] ?? 0)));
  return gaps.reduce((sum, gap) => sum + gap) < ALIKE;
}

/** @param {string} name */
function inBothLanguages(name) {
  const plain = name.replaceAll("_", " ");
  const [en = plain, zh = plain] = NAMES.find((names) => names.includes(plain)) ?? [];
  return { en, zh };
}

/** @typedef {{ id: string, en: string, zh: string, colour: string, isSpare?: boolean }} Ink */

/** @type {WeakMap<object, Ink[]>} By a level's `colours`. */
const known = new WeakMap();

/**
 * A level's own colours, and then those of ours that cannot be taken for one of them.
 * @param {Level} level
 * @returns {Ink[]}
 */
function inksOf({ colours }) {
  const usual = COLOURS.map(([en, zh, colour]) => ({ id: en, en, zh, colour }));
  if (!colours) return usual;
  const cached = known.get(colours);
  if (cached) return cached;
  const own = Object.entries(colours).map(([id, colour]) => ({
    id,
    colour,
    ...inBothLanguages(id),
  }));
  const namesakes = (/** @type {Ink} */ { en, zh }) =>
    own.filter((it) => it.en === en || it.zh === zh);
  const isNew = (/** @type {Ink} */ ink) =>
    namesakes(ink).length === 0 && !own.some(({ colour }) => areAlike(colour, ink.colour));
  const inks = [
    ...own.map((ink) => (namesakes(ink).length > 1 ? { ...ink, en: ink.id, zh: ink.id } : ink)),
    ...usual.filter(isNew).map((ink) => ({ ...ink, isSpare: own.length > 0 })),
  ];
  known.set(colours, inks);
  return inks;
}

/** @param {Ink} ink */
const lookOf = ({ en, zh, colour }) => ({ label: inWords(en, zh), text: inWords(en, zh), colour });

/**
 * @param {Level} level
 * @param {string} piece
 * @returns {Look}
 */
export function colourLook(level, piece) {
  const ink = inksOf(level).find(({ id }) => id === piece);
  return ink ? lookOf(ink) : emptyLook();
}

/**
 * @param {Level} level
 * @returns {Tool[]}
 */
export const colourTools = (level) =>
  inksOf(level).map((ink) => ({
    ...lookOf(ink),
    id: ink.id,
    isSpare: ink.isSpare && !level.cells.some(({ piece }) => piece === ink.id),
  }));

/**
 * @param {Level} level
 * @param {string[]} pieces
 * @param {(piece: string) => string} name What the file calls it.
 */
export const writeShades = (level, pieces, name) =>
  writeColours(pieces.map((piece) => [name(piece), colourLook(level, piece).colour]));
