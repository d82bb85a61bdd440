// One pass through the main job in Firefox, on both back ends. FIREFOX names another program.
// Playwright drives only its own build of Firefox well, so this file uses Puppeteer.

import assert from "node:assert/strict";
import { test } from "node:test";
import { launch } from "puppeteer-core";
import { host, serve } from "./harness.js";

const LEVEL = "red red blue green | blue green green red | green red blue blue | |";
const starters = new Map(Object.entries({ server: serve, static: host }));

for (const name of process.env.BACK_ENDS?.split(",") ?? starters.keys()) {
  test(`a level is entered, solved and followed in Firefox (${name})`, async (t) => {
    const studio = await starters.get(name)?.();
    assert(studio, `there is no back end ${name}`);
    t.after(() => void studio.stop());
    const executablePath = process.env.FIREFOX ?? "/usr/bin/firefox-esr";
    const browser = await launch({ browser: "firefox", executablePath });
    t.after(() => browser.close());
    const page = await browser.newPage();
    await page.setViewport({ width: 390, height: 720 });
    /** @type {unknown[]} */
    const faults = [];
    page.on("pageerror", (error) => faults.push(error));
    const click = (/** @type {string} */ selector) => page.locator(selector).click();
    /** @type {(id: string, text: string) => Promise<unknown>} */
    const shows = (id, text) => page.waitForSelector(`#${id}::-p-text(${JSON.stringify(text)})`);

    await page.goto(studio.url);
    await click("[href='#game=water-sort']");
    await click("#paste summary");
    await page.locator("#pasted").fill(LEVEL);
    await click("#read");
    await click("#solve-level");
    await shows("steps-verdict", "7 moves: proven");
    await click("#next");
    await page.reload();
    for (let step = 2; step <= 7; step++) {
      await shows("steps-count", `Step ${step} of 7`);
      await page.waitForSelector("#steps-board .arrow");
      await click("#next");
    }
    await shows("steps-words", "Solved");
    assert.deepEqual(faults, []);
  });
}
