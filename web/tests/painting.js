// "Solve my level": entering a level, and following its solution.

/** @import { Page } from "playwright-core" */

import assert from "node:assert/strict";
import { go, middle, PHONE, shows, visit } from "./visit.js";

/**
 * @param {Page} page
 * @param {string} tool
 * @param {string[]} places Each as its label begins.
 */
async function paint(page, tool, ...places) {
  if (tool) await page.locator("#palette").getByRole("button", { name: tool, exact: true }).tap();
  for (const place of places) await page.tap(`#canvas [aria-label^="${place}:"]`);
}

/** @param {string} cells Such as "1,2 3,4": rows and columns. */
const at = (cells) => cells.split(" ").map((cell) => `row ${cell.replace(",", ", column ")}`);

/**
 * @param {Page} page
 * @param {string} text
 */
async function paste(page, text) {
  await page.locator("#paste").evaluate((details) => details.setAttribute("open", ""));
  await page.fill("#pasted", text);
  await page.click("#read");
}

/** @param {Page} page */
const labels = (page) =>
  page.locator("#canvas .cell").evaluateAll((cells) => cells.map((cell) => cell.ariaLabel));

/** @param {string} list Such as "11 24": tubes and places. */
const places = (list) => list.split(" ").map(([tube, place]) => `tube ${tube}, place ${place}`);

/**
 * @param {Page} page
 * @param {number} moves
 */
async function solves(page, moves) {
  await page.click("#solve-level");
  await shows(page, "steps-verdict", new RegExp(`^Solved in ${moves} (move|pushe?)s?: proven`));
}

visit(
  "water sort is tapped in on a phone, and followed on one screen",
  "",
  async (page) => {
    await page.getByRole("link", { name: "Water sort" }).tap();
    await paint(page, "red", ...places("11 12 24"));
    await shows(page, "faults", "red: 3 of 4");
    assert(await page.locator("#solve-level").isDisabled());
    await paint(page, "", ...places("32"));
    await paint(page, "blue", ...places("13 21 33 34"));
    await paint(page, "green", ...places("14 22 23 31"));
    await solves(page, 7);
    const next = await middle(page.locator("#next"));
    for (let step = 1; step <= 7; step++) {
      await shows(page, "steps-count", `Step ${step} of 7`);
      await page.locator("#steps-board .arrow").waitFor();
      await page.touchscreen.tap(next.x, next.y);
    }
    await shows(page, "steps-words", "Solved");
    const board = await page.locator("#steps-board").boundingBox();
    assert(board && board.y > 0 && board.height > 200 && next.y < 640);
    assert.doesNotMatch(await page.innerText("body"), /=/);
    await page.goBack();
    await page.reload();
    await page.locator('#canvas [aria-label="tube 3, place 1: green"]').waitFor();
    await page.tap("#edit-level");
    await shows(page, "outlook", "7 moves to go");
  },
  PHONE,
);

visit(
  "cars, crates and tiles are tapped in",
  "game=rush-hour",
  async (page) => {
    await paint(page, "red car", ...at("3,1"));
    await paint(page, "truck down", ...at("1,4"));
    await solves(page, 2);

    await go(page, "game=sokoban");
    await paint(page, "player", ...at("2,2"));
    await paint(page, "crate", ...at("4,3"));
    await shows(page, "faults", "targets: 0 of 1");
    await paint(page, "target", ...at("4,5"));
    await solves(page, 2);

    await go(page, "game=tiles");
    for (const id of ["rows", "rows", "columns"]) await page.tap(`#fewer-${id}`);
    await paint(page, "", ...at("1,1 1,2 1,3 2,2 2,3"));
    await solves(page, 2);
  },
  PHONE,
);

/** Each has a game, a level as someone might paste it, and its fewest moves. */
const PASTED = /** @type {const} */ ([
  ["water-sort", "红 红 蓝 绿 | 蓝 绿 绿 红 | 绿 红 蓝 蓝 | |", 7],
  ["ball-sort", '[["a", "b"], ["b", "a"], []]', 3],
  ["klotski", "张曹曹马/张曹曹马/黄关关赵/黄卒卒赵/卒..卒", 81],
  ["rush-hour", "51 GBBoLoGHIoLMGHIAAMCCCKoMooJKDDEEJFFo 4780", 51],
  ["sokoban", "Level 1\n######\n#@$ .#\n######\nAuthor: nobody", 2],
  ["tiles", "1,2,3,4,0,6,7,5,8", 2],
  ["lights-out", "111\n111\n111", 5],
  ["one-stroke", "@..#/..../#...", 9],
  ["peg-solitaire", "oo.o/..../....", 2],
  ["ricochet", "R../.../..r", 2],
  ["loopover", "CAB\nDEF\nGHI", 1],
  ["flood-it", "light blue, red, gray/red, red, gray", 2],
  ["kami", "rgr/ggg/rgr", 1],
  ["block-jam", "# red # #/# red1 red2 #/# blue . blue/# # # #", 3],
  ["parking-jam", "#AA/B../B.#", 2],
  ["match-boxes", "..../aa.a", 1],
  ["paint-maze", "@../.#./...", 4],
  ["ice-maze", "@../..E/..#", 2],
  ["cube", "R U2", 2],
  ["blocks-world", "c a | b -> a b c", 3],
]);

visit("every game is pasted and solved", "games", async (page) => {
  await page.locator("#game-list a").first().waitFor();
  assert.equal(await page.locator("#game-list a").count(), PASTED.length);
  for (const [game, text, moves] of PASTED) {
    await page.click(`[href='#game=${game}']`);
    await paste(page, text);
    await page.locator("#unpaint:enabled").waitFor();
    const painted = await labels(page);
    await solves(page, moves);
    // The file that was written is read back as the same level, as it is from a shared link.
    const level = new URLSearchParams(new URL(page.url()).hash.slice(1)).get("steps");
    await go(page, `${new URLSearchParams({ game, level: `# Shared\n${level}` })}`);
    await page.locator("#easel:not([inert]):visible").waitFor();
    assert.deepEqual(await labels(page), painted, game);
    await page.click("#to-games");
  }
});

visit("a paste is read as a file is, and says what was assumed", "game=rush-hour", async (page) => {
  await paste(page, "..........B.AAXXB...................");
  await shows(page, "paste-notes", /car X to the right edge\. /);
  await solves(page, 2);
  await go(page, "game=water-sort");
  await paste(page, "[[0, 1, 2, 0], [2, 0, 1, 1], [1, 2, 0, 2], [], []]");
  await shows(page, "paste-notes", "`0` was read as a colour");
  await solves(page, 9);
  await go(page, "game=water-sort");
  await paste(page, "rbrb | brbr | rrbb | brrb | |");
  await shows(page, "paste-notes", /6 tubes.* hold 4\.$/);
  await solves(page, 10);
  await go(page, "game=peg-solitaire");
  await paste(page, "./oo/ooo/oooo/ooooo");
  await shows(page, "steps-verdict", "Solved in 13 moves");
  await shows(page, "steps-notes", "triangle");
});

visit("a level that cannot be read or solved says so", "game=tiles", async (page) => {
  await paste(page, "1 2 3\n4 5");
  await shows(page, "paste-error", "differ in length");
  await paste(page, "2 1\n3 0");
  await page.click("#solve-level");
  await shows(page, "steps-verdict", "no solution");
  await go(page, "steps=kind%3D%22%3Cb%3E%22");
  await shows(page, "steps-detail", "<b>");
  await shows(page, "steps-verdict", "cannot be read");
});

visit(
  "a hard level shows a solution that is not proven, and can be stopped",
  "game=tiles",
  async (page) => {
    await paste(page, "17 1 20 9 16/2 22 19 14 5/15 21 0 3 24/23 18 13 12 7/10 8 6 4 11");
    await page.click("#solve-level");
    await shows(page, "steps-verdict", "not proven shortest");
    await page.click("#next");
    await page.click("#steps-stop");
    await page.locator("#steps-working").waitFor({ state: "hidden" });
    await shows(page, "steps-count", "Step 2 of");
  },
);

visit(
  "hidden layers are asked for, and what was seen outlasts a reload",
  "game=ball-sort",
  async (page) => {
    const followLeg = async () => {
      await shows(page, "steps-count", "Step 1 of");
      while (await page.isEnabled("#next")) await page.tap("#next");
    };
    await paste(page, "? ? red | red light blue light blue |");
    await page.tap("#solve-level");
    await followLeg();
    await page.reload();
    await shows(page, "steps-detail", "appeared in tube 1");
    await shows(page, "seen-colours", "light blue");
    await page.locator("#seen").getByRole("button", { name: "red" }).tap();
    await shows(page, "steps-notes", "light blue red red |");
    await page.tap("#retract");
    await page.locator("#seen-name:visible").fill("light blue");
    await page.keyboard.press("Enter");
    await followLeg();
    await shows(page, "steps-detail", "finishes the level");
  },
  PHONE,
);

visit(
  "the painter mends or names each slip, within a small screen",
  "game=tiles",
  async (page) => {
    const has = (/** @type {string} */ label) => page.getByLabel(label, { exact: true }).waitFor();
    await has("row 4, column 4: empty");
    for (const selector of ["#canvas .cell >> nth=-1", "#faults", "#solve-level"]) {
      const box = await page.locator(selector).boundingBox();
      assert(box && box.height > 30 && box.y + box.height <= 560, selector);
    }
    await paint(page, "", ...at("1,1 1,1 1,2 1,3"));
    await page.tap("#unpaint");
    await paint(page, "", ...at("2,1"));
    await page.reload();
    await paint(page, "", ...at("2,2"));
    const numbers = (await labels(page)).map((label) => label?.split(": ")[1]);
    assert.deepEqual(numbers.slice(0, 6), ["1", "2", "empty", "empty", "3", "4"]);

    await go(page, "game=klotski");
    await has("row 5, column 4: empty");
    await page.tap("#more-columns");
    await has("row 5, column 6: empty");

    await go(page, "game=sokoban");
    await paint(page, "player", ...at("2,2"));
    await page.tap("#more-columns");
    await has("row 2, column 7: wall");

    await go(page, "game=cube");
    await paste(page, "R");
    await page.locator("#solve-level:enabled").waitFor();
    await paint(page, "green", ...at("3,5"));
    await paint(page, "white", ...at("4,5"));
    await page.tap("#solve-level");
    await shows(page, "faults", "edge");

    await go(page, "game=water-sort");
    await paste(page, "R、G、gray | G、gray、R | gray、R、G | |");
    await has("tube 1, place 2: G");
    const shade = page.getByLabel("tube 1, place 2: G").locator(".swatch");
    assert.equal(await shade.evaluate((it) => it.style.background), "rgb(42, 157, 72)");
    await page.tap("#clear");
    await paint(page, "red", ...places("13 23 33"));
    await shows(page, "faults", /^left to fill under a colour: 6$/);
    await paint(page, "blue", ...places("11 21 31"));
    await paint(page, "hidden", ...places("12 22 32"));
    await paint(page, "tube top", ...places("51"));
    await page.tap("#solve-level");
    await page.waitForURL(/steps=/);
    const file = new URLSearchParams(new URL(page.url()).hash.slice(1)).get("steps");
    assert.match(file ?? "", /capacity = \[3, 3, 3, 3, 1\]\nstart = "blue \? red \|/);
  },
  { ...PHONE, viewport: { width: 360, height: 560 } },
);
