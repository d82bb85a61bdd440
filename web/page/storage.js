// The browser's storage, which all tabs share.
//
// A tab sees another's writes only after a delay, so to read a value, change a part of it and write
// it back can undo that tab's work. Whatever can change apart therefore has a key of its own.

/** Names the format of what is stored. Keys, and fields that may be missing, can be added to it. */
const PREFIX = "fewest.1.";
/** Begins the key of a game or an answer. */
const PLACE = "place:";
/** Browsers store about five million characters, and places must leave room for text. */
const MOST_PLACE_CHARACTERS = 2_000_000;

/** @type {Map<string, string>} What the browser would not store lasts as long as the page. */
const unstored = new Map();

/**
 * @template T
 * @param {() => T} access Even naming a storage throws where the browser forbids it.
 */
function attempt(access) {
  try {
    return access();
  } catch {
    return null;
  }
}

/** @param {string} key */
const jsonAt = (key) => unstored.get(key) ?? attempt(() => localStorage.getItem(PREFIX + key));

/** @param {string} key */
export const recall = (key) => attempt(() => JSON.parse(jsonAt(key) ?? "null"));

/** @param {string} key */
export const isStored = (key) => !unstored.has(key) && jsonAt(key) !== null;

/**
 * @param {string} key
 * @param {unknown} value
 * @returns {boolean} Whether it will outlast the page.
 */
export function remember(key, value) {
  const json = JSON.stringify(value);
  unstored.set(key, json);
  attempt(() => {
    localStorage.setItem(PREFIX + key, json);
    unstored.delete(key);
  });
  return isStored(key);
}

/** @param {string} key */
export function forget(key) {
  unstored.delete(key);
  attempt(() => localStorage.removeItem(PREFIX + key));
  attempt(() => sessionStorage.removeItem(PREFIX + key));
}

/** @param {string} beginning */
export function keysUnder(beginning) {
  const ours = (attempt(() => Object.keys(localStorage)) ?? [])
    .filter((key) => key.startsWith(PREFIX))
    .map((key) => key.slice(PREFIX.length));
  return [...new Set([...ours, ...unstored.keys()])].filter((key) => key.startsWith(beginning));
}

/**
 * For what tabs may differ in: this tab's own value if it has one, and else the last tab's.
 * @param {string} key
 */
export const recallForTab = (key) =>
  attempt(() => JSON.parse(sessionStorage.getItem(PREFIX + key) ?? "null")) ?? recall(key);

/**
 * @param {string} key
 * @param {unknown} value
 */
export function rememberForTab(key, value) {
  // If the new value does not fit, the old one must not hide it.
  attempt(() => sessionStorage.removeItem(PREFIX + key));
  attempt(() => sessionStorage.setItem(PREFIX + key, JSON.stringify(value)));
  return remember(key, value);
}

/** @param {string} name */
export const placeKey = (name) => PLACE + name;

/**
 * The keys of places, the one that was stored last first.
 * @param {string} beginning
 */
export function newestFirst(beginning) {
  const dated = keysUnder(beginning).map((key) => ({ key, when: recall(key)?.when ?? 0 }));
  return dated.sort((one, other) => other.when - one.when).map(({ key }) => key);
}

/**
 * Stores a game or an answer with the time. The oldest give way once there are very many.
 * @template {object} Place
 * @param {string} key From `placeKey`.
 * @param {Place} place
 * @returns {Place} As it was stored.
 */
export function rememberPlace(key, place, store = remember) {
  let room = MOST_PLACE_CHARACTERS;
  for (const old of jsonAt(key) ? [] : newestFirst(PLACE)) {
    room -= old.length + (jsonAt(old)?.length ?? 0);
    if (room < 0) forget(old);
  }
  const dated = { ...place, when: Date.now() };
  store(key, dated);
  return dated;
}

/** @param {() => void} onChange Hears that another tab may have stored something. */
export function watchOtherTabs(onChange) {
  addEventListener("storage", onChange);
  // A page that was kept for Back heard nothing meanwhile.
  addEventListener("pageshow", ({ persisted }) => persisted && onChange());
}

addEventListener("beforeunload", (event) => unstored.size > 0 && event.preventDefault());
