// Runs each test against both back ends, in a fresh browser.

/** @import { BrowserContextOptions, Locator, Page } from "playwright-core" */

import assert from "node:assert/strict";
import { after, describe, test } from "node:test";
import { host, launch, serve } from "./harness.js";

export const PHONE = { hasTouch: true, isMobile: true, viewport: { width: 375, height: 667 } };

/** Its first solution is far from the shortest, whose proof is out of reach. */
export const HARD =
  'game = "tiles"\nstart = "17 1 20 9 16/2 22 19 14 5/15 21 0 3 24/23 18 13 12 7/10 8 6 4 11"';

/** @param {string} text */
export const stepsOf = (text) => `steps=${encodeURIComponent(text)}`;

/**
 * @param {Page} page
 * @param {string} fragment
 */
export const go = (page, fragment) => page.evaluate((to) => location.assign(`#${to}`), fragment);

/** `BACK_ENDS=server` leaves out the static page, which must be built first. */
const wanted = process.env.BACK_ENDS?.split(",") ?? ["server", "static"];
const absent = { url: "", stop: () => {} };
export const backEnds = {
  server: await serve("--timeout", "600"),
  static: wanted.includes("static") ? await host() : absent,
};
/** The back ends are tested side by side, and a browser has only one clipboard. */
const browsers = { server: await launch(), static: await launch() };
after(async () => {
  for (const { stop } of Object.values(backEnds)) stop();
  for (const browser of Object.values(browsers)) await browser.close();
});

/**
 * Fails on any error in a page, and on any request to another server.
 * @param {string} url
 * @param {(page: Page) => Promise<void>} use
 * @param {BrowserContextOptions} [options]
 */
export async function browse(url, use, options) {
  const browser =
    wanted.includes("static") && url.startsWith(backEnds.static.url)
      ? browsers.static
      : browsers.server;
  // A service worker would copy the engine to disk in every test.
  const context = await browser.newContext({ locale: "en", serviceWorkers: "block", ...options });
  context.setDefaultTimeout(Number(process.env.PATIENCE ?? 60_000));
  /** @type {unknown[]} */
  const faults = [];
  context.on("weberror", (error) => faults.push(error.error()));
  context.on(
    "console",
    (message) => /Content Security/.test(message.text()) && faults.push(message.text()),
  );
  context.on(
    "request",
    (request) =>
      new URL(request.url()).origin === new URL(url).origin || faults.push(request.url()),
  );
  try {
    const page = await context.newPage();
    await page.goto(url);
    await use(page);
  } finally {
    await context.close();
    assert.deepEqual(faults, []);
  }
}

/**
 * @param {string} claim
 * @param {string} fragment
 * @param {(page: Page) => Promise<void>} use
 * @param {BrowserContextOptions} [options]
 */
export function visit(claim, fragment, use, options) {
  describe(claim, { concurrency: true }, () => {
    for (const [name, { url }] of Object.entries(backEnds))
      if (wanted.includes(name)) test(name, () => browse(`${url}#${fragment}`, use, options));
  });
}

/**
 * @param {Page} page
 * @param {string} id
 * @param {string | RegExp} hasText
 */
export async function shows(page, id, hasText) {
  const escaped = (/** @type {string} */ text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const pattern = typeof hasText === "string" ? new RegExp(escaped(hasText), "i") : hasText;
  // A locator looks again only every half second, and this at every frame.
  const isShown = (/** @type {{ id: string, pattern: RegExp }} */ { id, pattern }) => {
    const element = document.getElementById(id);
    const box = element?.getBoundingClientRect();
    return box?.width && box.height && pattern.test(element?.textContent ?? "");
  };
  await page
    .waitForFunction(isShown, { id, pattern })
    .catch(async () =>
      assert.fail(`#${id} has no ${hasText}: ${await page.textContent(`#${id}`)}`),
    );
}

/**
 * @param {Page} page
 * @param {number} moves
 */
export const toGo = (page, moves) => shows(page, "outlook", new RegExp(`^${moves} moves? to go`));

/**
 * @param {Page} page
 * @param {string} name
 */
export const spot = (page, name) =>
  page.locator("#board").getByRole("button", { name, exact: true });

/** @param {Locator} locator */
export async function middle(locator) {
  const box = await locator.boundingBox();
  assert(box);
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}

/**
 * @param {Page} page
 * @param {{ x: number, y: number }} from
 * @param {{ x: number, y: number }} to
 */
export async function drag({ mouse }, from, to) {
  await mouse.move(from.x, from.y);
  await mouse.down();
  await mouse.move(to.x, to.y, { steps: 4 });
  await mouse.up();
}

/**
 * Draws a finger through these points.
 * @param {Page} page
 * @param {{ x: number, y: number }[]} points
 */
export async function swipe(page, ...points) {
  const screen = await page.context().newCDPSession(page);
  for (const [index, point] of points.entries()) {
    const type = index === 0 ? "touchStart" : "touchMove";
    await screen.send("Input.dispatchTouchEvent", { type, touchPoints: [point] });
  }
  await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
}

/**
 * @param {Page} page
 * @param {string | RegExp} old
 * @param {string} replacement
 */
export async function edit(page, old, replacement) {
  await page.fill("#source", (await page.inputValue("#source")).replace(old, replacement));
}

/**
 * @param {Page} page
 * @param {string} value
 */
export async function setN(page, value) {
  await page.fill("[name=param-n]", value);
  await page.keyboard.press("Enter");
}

/**
 * Makes best moves.
 * @param {Page} page
 * @param {number} from The moves to go before them.
 * @param {number} to And after.
 */
export async function advance(page, from, to) {
  for (let left = from; left > to; left--) {
    await toGo(page, left);
    await page.click("#hint");
    await page.click("#hint");
  }
  await toGo(page, to);
}

/**
 * @param {Page} page
 * @param {string} name
 * @param {string} text
 */
export async function upload(page, name, text) {
  await page.locator("main:visible").waitFor();
  await page.setInputFiles("#upload", { name, mimeType: "text/plain", buffer: Buffer.from(text) });
}

/** @param {Page} page */
export async function secondTab(page) {
  const other = await page.context().newPage();
  await other.goto(page.url());
  return other;
}
