// Two tabs on one file, level or answer.

/** @import { Page } from "playwright-core" */

import assert from "node:assert/strict";
import { advance, edit, secondTab, setN, shows, stepsOf, toGo, visit } from "./visit.js";

/**
 * Gives a way to list what a tab stores from now on.
 * @param {Page} page
 */
async function watchWrites(page) {
  const written = await page.evaluateHandle(() => {
    /** @type {string[]} */
    const keys = [];
    const { setItem } = Storage.prototype;
    Storage.prototype.setItem = function (/** @type {string} */ key, /** @type {string} */ value) {
      keys.push(key);
      setItem.call(this, key, value);
    };
    return keys;
  });
  return () => written.jsonValue();
}

/**
 * @param {Page} page
 * @param {string} text
 */
const hasText = (page, text) =>
  page.waitForFunction(
    (text) => document.getElementsByTagName("textarea").namedItem("source")?.value === text,
    text,
  );

/** @param {Page} page */
const caret = (page) =>
  page.locator("#source").evaluate((/** @type {HTMLTextAreaElement} */ it) => it.selectionStart);

/**
 * @param {Page} page
 * @param {number} offset
 */
const placeCaret = (page, offset) =>
  page.locator("#source").evaluate((/** @type {HTMLTextAreaElement} */ source, offset) => {
    source.focus();
    source.setSelectionRange(offset, offset);
  }, offset);

visit("Backspace held beside an idle tab deletes only what it should", "hanoi", async (page) => {
  await toGo(page, 255);
  await setN(page, "3");
  await advance(page, 7, 6);
  const [text, comment] = [await page.inputValue("#source"), "x".repeat(120)];
  await page.fill("#source", `# ${comment}\n${text}`);
  const other = await secondTab(page);
  await toGo(other, 6);
  await placeCaret(other, comment.length + 8);
  const written = await watchWrites(other);
  await page.bringToFront();
  await placeCaret(page, comment.length + 2);
  for (const _ of comment) {
    await page.keyboard.down("Backspace");
    await page.waitForTimeout(15);
  }
  await page.keyboard.up("Backspace");
  assert.equal(await page.inputValue("#source"), `# \n${text}`);
  assert.equal(await caret(page), 2);
  await hasText(other, `# \n${text}`);
  assert.equal(await caret(other), 8);
  await edit(page, "n = 8", "n = 4");
  await toGo(other, 15);
  assert.deepEqual(await written(), []);
  await page.reload();
  await hasText(page, `# \n${text.replace("n = 8", "n = 4")}`);
});

visit("a move in one tab does not erase an edit in another", "ferry", async (page) => {
  const other = await secondTab(page);
  await toGo(other, 7);
  await toGo(page, 7);
  await edit(page, "seats = 2", "seats = 4");
  await toGo(other, 1);
  await other.click("#hint");
  await other.click("#hint");
  await shows(other, "outlook", "Solved");
  await page.reload();
  await shows(page, "outlook", "Solved");
  assert.match(await page.inputValue("#source"), /seats = 4/);
});

visit("an edit in one tab does not erase a move in another", "ferry", async (page) => {
  const other = await secondTab(page);
  await toGo(other, 7);
  await toGo(page, 7);
  await other.click("#hint");
  await other.click("#hint");
  await toGo(other, 6);
  await other.close();
  await edit(page, "seats = 2", "seats = 4");
  await toGo(page, 2);
  await page.reload();
  await toGo(page, 2);
  await shows(page, "used", "1 move");
});

visit("tabs take turns in one game, and the idle one stores nothing", "ferry", async (page) => {
  const other = await secondTab(page);
  await toGo(other, 7);
  const written = await watchWrites(other);
  await advance(page, 7, 4);
  await toGo(other, 4);
  assert.deepEqual(await written(), []);
  await advance(other, 4, 3);
  await toGo(page, 3);
  await page.reload();
  await shows(page, "used", "4 moves");
});

visit("each tab keeps its own parameters and its own game of them", "hanoi", async (page) => {
  const other = await secondTab(page);
  await setN(page, "3");
  await advance(page, 7, 5);
  await setN(other, "4");
  await advance(other, 15, 14);
  await page.reload();
  await toGo(page, 5);
  await other.reload();
  await toGo(other, 14);
});

visit("a file deleted in one tab stays deleted, or comes back whole", "catalogue", async (page) => {
  await page.click("#catalogue .new");
  await advance(page, 8, 7);
  await edit(page, "My puzzle", "Precious");
  await shows(page, "title", "Precious");
  const other = await secondTab(page);
  await toGo(other, 7);
  page.on("dialog", (dialog) => dialog.accept());
  await page.click("#discard");
  await shows(other, "notice", "deleted in another tab");
  await other.click("#language");
  await shows(other, "outlook", "还需 7 步");
  await other.click("#language");
  await toGo(other, 7);
  await page.reload();
  await shows(page, "families", "ferry");
  assert.doesNotMatch(await page.innerText("#families"), /puzzle-1/);

  await advance(other, 7, 6);
  assert(await other.locator("#notice").isHidden());
  await page.reload();
  await page.getByRole("link", { name: "puzzle-1.toml (edited)" }).click();
  await shows(page, "title", "Precious");
  await toGo(page, 6);
});

visit(
  "a level is painted from two tabs, and Undo spares the other's",
  "game=lights-out",
  async (page) => {
    const other = await secondTab(page);
    const cell = (/** @type {Page} */ tab, /** @type {number} */ index) =>
      tab.locator("#canvas .cell").nth(index);
    await cell(other, 0).click();
    const lit = (await cell(other, 0).getAttribute("aria-label"))?.split(":")[1];
    const isLit = (/** @type {Page} */ tab, /** @type {number} */ column) =>
      tab.getByLabel(`row 1, column ${column}:${lit}`, { exact: true }).waitFor();
    const written = await watchWrites(other);
    await isLit(page, 1);
    await cell(page, 1).click();
    await isLit(other, 2);
    assert.deepEqual(await written(), []);
    assert(await other.locator("#unpaint").isDisabled());
    await cell(other, 2).click();
    await isLit(page, 3);
    await page.reload();
    for (const column of [1, 2, 3]) await isLit(page, column);
  },
);

visit(
  "each tab keeps its step in one answer",
  stepsOf('game = "tiles"\nstart = "4 1 3/7 2 6/0 5 8"'),
  async (page) => {
    await shows(page, "steps-count", "Step 1 of 6");
    for (let step = 0; step < 3; step++) await page.click("#next");
    const other = await secondTab(page);
    await shows(other, "steps-count", "Step 4 of 6");
    await other.click("#previous");
    await page.reload();
    await shows(page, "steps-count", "Step 4 of 6");
    await other.reload();
    await shows(other, "steps-count", "Step 3 of 6");
  },
);
