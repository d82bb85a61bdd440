// An SVG picture as PNG, drawn by the browser.

import { make, svgUrl } from "./dom.js";
import { say } from "./words.js";

/** The largest canvas that every phone allows. */
const MOST_PIXELS = 16e6;

/** @param {Blob} svg */
export async function asPng(svg) {
  const image = make("img", { src: svgUrl(await svg.text()) });
  await image.decode();
  const scale = Math.min(2, Math.sqrt(MOST_PIXELS / (image.width * image.height)));
  const canvas = make("canvas", { width: image.width * scale, height: image.height * scale });
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  /** @type {Blob | null} */
  const png = await new Promise((resolve) => canvas.toBlob(resolve));
  if (!png) throw new Error(say().tooLarge);
  return png;
}
