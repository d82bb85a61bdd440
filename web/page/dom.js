// Making and finding elements. Text always goes in as text, never as markup.

/**
 * Light letters on a dark page would show ● as white and ○ as black, so both are drawn.
 * @param {Node | string} child
 * @returns {(Node | string)[]}
 */
function legible(child) {
  if (typeof child !== "string") return [child];
  const stone = (/** @type {string} */ textContent) =>
    make("span", { className: `stone ${textContent === "○" ? "white" : "black"}`, textContent });
  return child.split(/([○●])/).map((piece, index) => (index % 2 ? stone(piece) : piece));
}

/**
 * @param {Element} element
 * @param {string | null} text
 */
export function write(element, text) {
  element.replaceChildren(...(text ? legible(text) : []));
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
export function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  element.append(...children);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.flatMap(legible));
  return element;
}

/**
 * @template {Element} Kind
 * @param {string} id
 * @param {new () => Kind} kind
 */
export function find(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) throw new Error(`the page has no ${kind.name} #${id}`);
  return element;
}

/** @param {string} id */
export const part = (id) => find(id, HTMLElement);

/** @param {string} id */
export const button = (id) => find(id, HTMLButtonElement);

/**
 * @param {string} name
 * @param {Blob} contents
 */
export function download(name, contents) {
  const href = URL.createObjectURL(contents);
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {string} markup */
export const svgUrl = (markup) => `data:image/svg+xml,${encodeURIComponent(markup)}`;

let fading = 0;

/**
 * Shows a message for a while, over the page so that nothing moves.
 * @param {string} textContent
 * @param {string} className
 */
export function tell(textContent, className = "") {
  Object.assign(part("trouble"), { textContent, className, hidden: false });
  clearTimeout(fading);
  const fade = () => Object.assign(part("trouble"), { hidden: true });
  fading = window.setTimeout(fade, className === "bad" ? 12_000 : 3000);
}
