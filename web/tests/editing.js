// The editor, its controls and its drafts.

/** @import { Page } from "playwright-core" */

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { middle, shows, spot, toGo, visit } from "./visit.js";

/**
 * @param {Page} page
 * @param {string | RegExp} old
 * @param {string} replacement
 */
async function edit(page, old, replacement) {
  await page.fill("#source", (await page.inputValue("#source")).replace(old, replacement));
}

/**
 * @param {Page} page
 * @param {string} value
 */
async function setN(page, value) {
  await page.fill("[name=param-n]", value);
  await page.keyboard.press("Enter");
}

visit("a move in one tab does not erase an edit in another", "ferry", async (page) => {
  const other = await page.context().newPage();
  await other.goto(page.url());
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
  const other = await page.context().newPage();
  await other.goto(page.url());
  await toGo(other, 7);
  await toGo(page, 7);
  await other.click("#hint");
  await other.click("#hint");
  await toGo(other, 6);
  await other.close();
  await edit(page, "seats = 2", "seats = 4");
  await toGo(page, 1);
  await page.reload();
  await shows(page, "used", "1 move");
});

visit("a draft of the first release opens whole", "", async (page) => {
  const text =
    'kind = "jugs"\nparams = { n = 1 }\ncapacity = [5, 3]\ntap = true\ngoal = ["n", 3]\n';
  const draft = { text, case: { params: { n: 2 } }, moves: ["tap>A", "A>B"], at: 1, given: "null" };
  await page.evaluate(
    (kept) => localStorage.setItem("fewest.1.catalog:decanting", kept),
    JSON.stringify(draft),
  );
  await page.evaluate(() => location.assign("#decanting"));
  await toGo(page, 1);
  assert.equal(await page.inputValue("#source"), text);
  await page.click("#redo");
  await shows(page, "outlook", "Solved");
});

visit(
  "a control yields to the text, refuses a fraction, and is downloaded",
  "hanoi",
  async (page) => {
    await toGo(page, 255);
    await setN(page, "3");
    await toGo(page, 7);
    const [saved] = await Promise.all([page.waitForEvent("download"), page.click("#save")]);
    assert.match(await readFile(await saved.path(), "utf8"), /^params = \{ n = 3 \}/m);
    await setN(page, "2.5");
    await page.click("#solve");
    await shows(page, "answer", "n must be a whole number");
    await setN(page, "2");
    await toGo(page, 3);
    await edit(page, "n = 8", "n = 4");
    await toGo(page, 15);
    assert.equal(await page.inputValue("[name=param-n]"), "4");
  },
);

visit(
  "a new level begins unplayed, and Solve works straight after typing",
  "catalogue",
  async (page) => {
    await page.click("#catalogue .new");
    await toGo(page, 8);
    await spot(page, "b1 A").dragTo(spot(page, "c1"));
    await toGo(page, 7);
    const place = await middle(page.locator("#solve"));
    await edit(page, "A A . B B", "B A . B A");
    await page.mouse.click(place.x, place.y);
    await shows(page, "answer", "Proven shortest");
    assert(await page.locator("#to-mine").isHidden());
    await page.click("#browse");
    await shows(page, "families", "puzzle-1.toml (edited)");
  },
);

visit("a long line wraps, and the caret is taken to its error", "ferry", async (page) => {
  await toGo(page, 7);
  await edit(page, "not farmer", `not farmer${" and not farmer".repeat(12)} and framer`);
  await shows(page, "error", "framer");
  await page.click("#error button");
  const [mark, box] = [
    await middle(page.locator("#faulty-line mark")),
    await page.locator("#editor").boundingBox(),
  ];
  assert(box && mark.x < box.x + box.width && mark.y < box.y + box.height);
  await page.keyboard.type("dog or ");
  assert.match(await page.inputValue("#source"), /dog or framer/);
});

visit(
  "a link holds the puzzle and its parameters",
  "hanoi",
  async (page) => {
    await toGo(page, 255);
    await setN(page, "3");
    await toGo(page, 7);
    await page.click("#share");
    await shows(page, "trouble", "copied");
    const link = await page.evaluate(() => navigator.clipboard.readText());
    await page.evaluate(() => localStorage.clear());
    await page.goto(link);
    await shows(page, "file-name", "level.toml");
    await toGo(page, 7);
  },
  { permissions: ["clipboard-read", "clipboard-write"] },
);

visit("an imported file is opened and played", "games", async (page) => {
  const buffer = Buffer.from("######\n#@$ .#\n######\n");
  await page.locator("#game-list a").first().waitFor();
  await page.setInputFiles("#upload", { name: "level.xsb", mimeType: "text/plain", buffer });
  await toGo(page, 2);
  await page.reload();
  await toGo(page, 2);
});

visit("a position with millions of runs opens, and is played", "ferry", async (page) => {
  await toGo(page, 7);
  await page.fill("#source", await readFile("../tests/cli/awkward/king.toml", "utf8"));
  await spot(page, "a1 X").dragTo(spot(page, "c1"));
  await shows(page, "used", "1 move");
});
