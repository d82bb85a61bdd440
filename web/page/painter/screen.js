// The painter's screen: its elements, and the controls that need no knowledge of the level.

/** @import { Dimension, Tool } from "./types" */

import { button, make, part, write } from "../dom.js";
import { inWords, say } from "../words.js";
import { swatch } from "./canvas.js";

/**
 * @param {string} id
 * @param {string} className
 */
export const control = (id, className = "") => make("button", { type: "button", id, className });

const row = (/** @type {Node[]} */ ...children) => make("div", { className: "row" }, ...children);

part("painter").replaceChildren(
  make(
    "section",
    { id: "easel", className: "card" },
    make(
      "div",
      { id: "painter-head" },
      make("h1", { id: "painter-title" }),
      control("zoom"),
      control("reframe"),
      control("from-picture", "primary"),
    ),
    make(
      "div",
      { id: "painter-tools" },
      make("p", { id: "instructions", className: "quiet" }),
      make("div", { id: "size" }),
      make("div", { id: "palette", role: "toolbar" }),
    ),
    make("div", { id: "painter-stage" }, control("original"), make("div", { id: "canvas" })),
    make(
      "div",
      { id: "verdict" },
      make("div", { id: "faults", className: "row", role: "status" }),
      row(
        control("solve-level", "primary"),
        control("confirm"),
        control("unpaint"),
        control("clear"),
        control("to-paste"),
      ),
    ),
  ),
  make(
    "section",
    { className: "card" },
    make(
      "details",
      { id: "paste" },
      make("summary", { id: "paste-title" }),
      make("textarea", { id: "pasted", rows: 6, spellcheck: false, autocapitalize: "off" }),
      make("p", { id: "paste-error", className: "bad", role: "alert" }),
      control("read"),
    ),
    row(control("share-level"), control("edit-level")),
  ),
);

/** @param {Record<string, string>} words For the element with each id. */
export function label(words) {
  for (const [id, text] of Object.entries(words)) write(part(id), text);
}

export function labelScreen() {
  const paste = inWords("Paste the level as text", "粘贴关卡文字");
  label({
    zoom: inWords("Zoom", "放大"),
    reframe: inWords("Frame it", "框选"),
    "from-picture": inWords("Screenshot", "用截图"),
    "solve-level": say().solve,
    confirm: inWords("It matches", "核对无误"),
    unpaint: say().undo,
    clear: inWords("Clear", "清空"),
    "to-paste": inWords("Paste", "粘贴"),
    "paste-title": paste,
    "paste-error": "",
    read: inWords("Use this text", "使用这段文字"),
    "share-level": say().share,
    "edit-level": say().asFile,
  });
  part("pasted").ariaLabel = paste;
  part("palette").ariaLabel = inWords("What to place", "要放的东西");
  part("original").ariaLabel = inWords("The screenshot: enlarge it", "截图：点击放大");
}

/**
 * @param {string} name Its buttons are `more-NAME` and `fewer-NAME`.
 * @param {Dimension} dimension
 * @param {number} size
 * @param {(size: number) => void} onChange
 */
export function stepper(name, { label, least, most, step = 1, figure }, size, onChange) {
  const toward = (/** @type {number} */ next, /** @type {string} */ sign) => {
    const id = `${next > size ? "more" : "fewer"}-${name}`;
    const onclick = () => {
      onChange(next);
      button(id).focus();
    };
    const disabled = next > size ? next > most : next < least;
    return make(
      "button",
      { type: "button", id, ariaLabel: `${label} ${sign}`, disabled, onclick },
      sign,
    );
  };
  return make(
    "div",
    { className: "stepper" },
    make("span", { className: "quiet" }, label),
    toward((Math.ceil(size / step) - 1) * step, "−"),
    make("output", {}, String(figure?.(size) ?? size)),
    toward((Math.floor(size / step) + 1) * step, "+"),
  );
}

/**
 * @param {Tool[]} tools
 * @param {string} held
 * @param {(id: string) => void} onPick
 */
export function showPalette(tools, held, onPick) {
  const palette = part("palette");
  const hadFocus = palette.contains(document.activeElement);
  const buttons = tools.map((look) => {
    const [ariaLabel, ariaPressed] = [look.label, String(look.id === held)];
    const caption = look.text === look.label ? "" : make("small", {}, look.label);
    const onclick = () => onPick(look.id);
    return make(
      "button",
      { type: "button", ariaLabel, ariaPressed, onclick },
      swatch(look),
      caption,
    );
  });
  const { scrollLeft } = palette;
  palette.replaceChildren(...buttons);
  palette.scrollLeft = scrollLeft;
  const pressed = buttons.find((it) => it.ariaPressed === "true");
  if (!pressed) return;
  if (hadFocus) pressed.focus({ preventScroll: true });
  const least = pressed.offsetLeft + pressed.offsetWidth - palette.clientWidth;
  palette.scrollLeft = Math.min(Math.max(scrollLeft, least), pressed.offsetLeft);
}

button("to-paste").onclick = () => {
  part("paste").setAttribute("open", "");
  part("pasted").focus();
  part("paste").scrollIntoView({ block: "center" });
};
button("zoom").onclick = () => {
  button("zoom").ariaPressed = String(part("canvas").classList.toggle("zoomed"));
};
button("original").onclick = () => {
  button("original").ariaPressed = String(button("original").ariaPressed !== "true");
};
