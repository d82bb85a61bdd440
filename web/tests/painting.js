// "Solve my level": entering a level, and following its solution.

/** @import { Page } from "playwright-core" */

import assert from "node:assert/strict";
import { middle, PHONE, shows, visit } from "./visit.js";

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
    const places = (/** @type {string} */ list) =>
      list.split(" ").map(([tube, place]) => `tube ${tube}, place ${place}`);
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

    await page.evaluate(() => location.assign("#game=sokoban"));
    await paint(page, "player", ...at("2,2"));
    await paint(page, "crate", ...at("4,3"));
    await shows(page, "faults", "targets: 0 of 1");
    await paint(page, "target", ...at("4,5"));
    await solves(page, 2);

    await page.evaluate(() => location.assign("#game=tiles"));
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
]);

visit("every game is pasted and solved", "games", async (page) => {
  await page.locator("#game-list a").first().waitFor();
  assert.equal(await page.locator("#game-list a").count(), PASTED.length);
  for (const [game, text, moves] of PASTED) {
    await page.click(`[href='#game=${game}']`);
    await paste(page, text);
    await solves(page, moves);
    await page.click("#to-games");
  }
});

visit("a paste is read as a file is, and says what was assumed", "game=rush-hour", async (page) => {
  await paste(page, "..........B.AAXXB...................");
  await shows(page, "paste-notes", "car X");
  await solves(page, 2);
  await page.evaluate(() => location.assign("#game=water-sort"));
  await paste(page, "[[0, 1, 2, 0], [2, 0, 1, 1], [1, 2, 0, 2], [], []]");
  await shows(page, "paste-notes", "`0` was read as a colour");
  await solves(page, 9);
  await page.evaluate(() => location.assign("#game=water-sort"));
  await paste(page, "rbrb | brbr | rrbb | brrb | |");
  await shows(page, "paste-notes", "6 tubes");
  await solves(page, 10);
  await page.evaluate(() => location.assign("#game=peg-solitaire"));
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
  await page.evaluate(() => location.assign("#steps=kind%3D%22%3Cb%3E%22"));
  await shows(page, "steps-detail", "<b>");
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
    await paste(page, "? ? red | red blue blue |");
    await followLeg();
    await page.reload();
    await shows(page, "steps-detail", "appeared in tube 1");
    await page.locator("#seen").getByRole("button", { name: "red" }).tap();
    await shows(page, "steps-notes", "blue red red |");
    await page.tap("#retract");
    await page.locator("#seen-name:visible").fill("blue");
    await page.keyboard.press("Enter");
    await followLeg();
    await shows(page, "steps-detail", "finishes the level");
  },
  PHONE,
);
