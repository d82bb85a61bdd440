// Text, moves and a player's place outlast whatever is done to the page.

/** @import { Page } from "playwright-core" */

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import {
  advance,
  edit,
  go,
  HARD,
  setN,
  shows,
  spot,
  stepsOf,
  toGo,
  upload,
  visit,
} from "./visit.js";

const JUGS = 'kind = "jugs"\nparams = { n = 1 }\ncapacity = [5, 3]\ntap = true\ngoal = ["n", 3]\n';
const POUR = JUGS.replace("n = 1", "n = 2");
const CRATE =
  'game = "sokoban"\nmetric = "push"\nstart = """\n#######\n#    @#\n# $  .#\n#######\n"""';

/** @param {Page} page */
const step = (page) => page.innerText("#steps-move");

/**
 * @param {Page} page
 * @param {Record<string, unknown>} stored
 * @param {string} fragment Where to go then.
 */
async function seed(page, stored, fragment) {
  for (const [key, value] of Object.entries(stored)) {
    const entry = { key: `fewest.1.${key}`, json: JSON.stringify(value) };
    await page.evaluate(({ key, json }) => localStorage.setItem(key, json), entry);
  }
  await go(page, fragment);
}

visit(
  "an unproven answer and its step outlast a reload, Back and a language",
  stepsOf(HARD),
  async (page) => {
    await shows(page, "steps-verdict", "not proven shortest");
    for (let made = 0; made < 15; made++) await page.keyboard.down("ArrowRight");
    await shows(page, "steps-count", "Step 16 of");
    const before = await step(page);
    const isThere = async () => {
      await shows(page, "steps-count", "Step 16 of");
      await shows(page, "steps-verdict", "not proven shortest");
      await page.locator("#steps-board .arrow").waitFor();
      assert.equal(await step(page), before);
    };
    await page.reload();
    await isThere();
    await page.click("#to-help");
    await page.goBack();
    await isThere();
    await page.click("#language");
    await shows(page, "steps-count", "第 16 步");
    await shows(page, "steps-words", /\p{Script=Han}/u);
    await page.click("#language");
    await isThere();
    await page.click("#steps-stop");
    await page.locator("#steps-working").waitFor({ state: "hidden" });
    await isThere();
  },
);

visit(
  "a proven answer comes back with its walks, and can be begun again",
  stepsOf(CRATE),
  async (page) => {
    await shows(page, "steps-verdict", "3 pushes: proven");
    await shows(page, "steps-detail", "←");
    const first = await step(page);
    for (let made = 0; made < 3; made++) await page.click("#next");
    await page.reload();
    await shows(page, "steps-words", "Solved");
    await shows(page, "steps-verdict", "3 pushes: proven");
    await page.click("#steps-restart");
    await page.reload();
    await shows(page, "steps-count", "Step 1 of 3");
    assert.equal(await step(page), first);
  },
);

visit(
  "a shorter answer than the stored one is offered, never forced",
  stepsOf(POUR),
  async (page) => {
    await shows(page, "steps-verdict", "proven");
    const best = await page.innerText("#steps-verdict");
    await page.click("#next");
    /** @param {(moves: string[]) => string[]} change */
    const store = async (change) => {
      const stored = await page.evaluate(() => Object.entries(sessionStorage)[0] ?? []);
      const [key = "", json = ""] = stored;
      const moves = change(JSON.parse(json).moves);
      await page.evaluate(() => [localStorage, sessionStorage].map((storage) => storage.clear()));
      await seed(page, { [key.replace("fewest.1.", "")]: { moves, made: 3 } }, stepsOf(POUR));
      await page.reload();
    };
    await store((moves) => ["tap>B", "B>A", "A>B", "B>A", ...moves]);
    await shows(page, "shorter", "shorter one");
    await page.reload();
    await shows(page, "shorter", "shorter one");
    await shows(page, "steps-count", "Step 4 of 6");
    await shows(page, "steps-verdict", "not proven");
    await page.click("#shorter");
    await shows(page, "steps-verdict", best);
    await page.reload();
    await shows(page, "steps-count", "Step 1 of 2");
    await page.click("#next");
    // Moves that do not solve the level are no answer, and a search takes their place.
    await store((moves) => moves.slice(0, 1));
    await shows(page, "steps-count", "Step 1 of 2");
  },
);

visit("moves come back with the rules that they were made under", "ferry", async (page) => {
  await advance(page, 7, 3);
  await edit(page, "seats = 2", "seats = 1");
  await shows(page, "used", "0 moves");
  await page.reload();
  await shows(page, "used", "0 moves");
  await edit(page, "seats = 1", "seats = 2");
  await toGo(page, 3);

  await edit(page, "seats = 2", "seats = 1");
  await edit(page, /^never/m, "# never");
  await shows(page, "used", "0 moves");
  await spot(page, "farmer").click();
  await page.click("#board [data-spot=boat]");
  await shows(page, "used", "1 move");
  await edit(page, "# never", "# Another comment\nnever");
  await edit(page, "seats = 1", "seats = 2");
  await toGo(page, 3);

  await edit(page, '"rice"]', '"rice", "cat"]');
  await shows(page, "used", "0 moves");
  await edit(page, ', "cat"', "");
  await toGo(page, 3);
});

visit("moves come back with a parameter or a variant", "hanoi", async (page) => {
  await setN(page, "3");
  await advance(page, 7, 4);
  await setN(page, "4");
  await advance(page, 15, 14);
  await page.selectOption("[name=variant]", "four-pegs");
  await shows(page, "used", "0 moves");
  await page.selectOption("[name=variant]", "");
  await toGo(page, 14);
  await page.reload();
  await setN(page, "3");
  await toGo(page, 4);
});

visit("a solution and the moves set aside for it outlast a reload", "ferry", async (page) => {
  await advance(page, 7, 3);
  await page.click("#solve");
  await shows(page, "answer", "Step through");
  for (const left of [6, 5]) {
    await page.click("#redo");
    await toGo(page, left);
  }
  await page.reload();
  await toGo(page, 5);
  await shows(page, "answer", "7 moves: proven");
  await page.click("#to-mine");
  await toGo(page, 3);
  await page.reload();
  await page.click("#to-solution");
  await toGo(page, 5);
  await page.click("#solve");
  await shows(page, "answer", "Step through");
  await page.click("#to-mine");
  await toGo(page, 3);
});

visit("a try beside the solution does not replace the moves set aside", "ferry", async (page) => {
  await advance(page, 7, 5);
  await page.click("#solve");
  await shows(page, "answer", "Step through");
  await page.click("#redo");
  await toGo(page, 6);
  await page.click("#legal-count");
  await page.locator("#legal button", { hasText: "chicken" }).click();
  await toGo(page, 7);
  await page.click("#to-solution");
  await shows(page, "used", "0 moves");
  await page.click("#to-mine");
  await shows(page, "used", "2 moves");
  await toGo(page, 7);
  await page.click("#to-mine");
  await toGo(page, 5);
});

visit("a move made past the two thousandth is kept", "hanoi", async (page) => {
  await setN(page, "11");
  await page.click("#solve");
  await shows(page, "answer", "Step through");
  await page.fill("#seek", "2010");
  await toGo(page, 37);
  await page.click("#legal-count");
  await page.click("#hint");
  const best = await page.getAttribute("#message button", "value");
  await page.click(`#legal button:not([value="${best}"])`);
  await shows(page, "used", "2,011 moves");
  await page.reload();
  await shows(page, "used", "2,011 moves");
});

visit("a file or a link that is opened again says that it has edits", "games", async (page) => {
  await upload(page, "mine.toml", JUGS);
  await shows(page, "file-name", "mine.toml");
  await edit(page, "n = 1", "n = 2");
  assert(await page.locator("#notice").isHidden());
  await upload(page, "mine.toml", JUGS);
  await shows(page, "notice", "edited this file before");
  assert.match(await page.inputValue("#source"), /n = 2/);
  page.on("dialog", (dialog) => dialog.accept());
  await page.click("#revert");
  assert.equal(await page.inputValue("#source"), JUGS);
  assert(await page.locator("#notice").isHidden());

  await go(page, `text=${encodeURIComponent(JUGS)}`);
  await shows(page, "file-name", "level.toml");
  await edit(page, "n = 1", "n = 2");
  await page.click("#to-help");
  await page.goBack();
  await shows(page, "notice", "edited this file before");
});

visit("a mended Sokoban file is downloaded as one", "games", async (page) => {
  await upload(page, "bad.xsb", "######\n# $ .#\n######\n");
  await shows(page, "file-name", /^bad.xsb$/);
  await edit(page, "# $", "#@$");
  await toGo(page, 2);
  const [saved] = await Promise.all([page.waitForEvent("download"), page.click("#save")]);
  assert.equal(saved.suggestedFilename(), "bad.xsb");
  assert.equal(await readFile(await saved.path(), "utf8"), "######\n#@$ .#\n######\n");
});

visit("text that is pasted but not yet read outlasts a reload", "game=tiles", async (page) => {
  await page.click("#paste summary");
  await page.fill("#pasted", "1 2 3\n4 5");
  await page.reload();
  await page.click("#paste summary");
  assert.equal(await page.inputValue("#pasted"), "1 2 3\n4 5");
});

visit("edits that a full browser refuses last as long as the page", "ferry", async (page) => {
  await toGo(page, 7);
  await page.evaluate(() => {
    for (let size = 1 << 23; size >= 1; size >>= 1) {
      try {
        localStorage.setItem(`${size}`, "x".repeat(size));
      } catch {}
    }
  });
  await edit(page, "seats = 2", "seats = 4");
  await shows(page, "trouble", "will not store");
  await page.click("#to-help");
  await page.goBack();
  await toGo(page, 1);
  const asked = page.waitForEvent("dialog");
  await page.close({ runBeforeUnload: true });
  const dialog = await asked;
  assert.equal(dialog.type(), "beforeunload");
  // Chromium can crash if its window is closed while the question is open.
  await dialog.dismiss();
  await toGo(page, 1);
});

visit("the oldest games give way to new ones, and text never does", "games", async (page) => {
  const moves = Array(150_000).fill("A>B");
  const games = Object.fromEntries([1, 2, 3].map((when) => [`place:${when}`, { moves, when }]));
  await seed(page, { ...games, "catalog:hanoi": { text: JUGS } }, "ferry");
  await advance(page, 7, 6);
  const keys = await page.evaluate(() => Object.keys(localStorage).sort());
  const kept = ["catalog:hanoi", "place:2", "place:3"].map((key) => `fewest.1.${key}`);
  assert.deepEqual(keys.slice(0, -1), kept);
});

visit("a draft of the first release opens whole", "", async (page) => {
  const draft = {
    text: JUGS,
    case: { params: { n: 2 } },
    moves: ["tap>A", "A>B"],
    at: 1,
    given: "null",
  };
  await seed(page, { "catalog:decanting": draft }, "decanting");
  await toGo(page, 1);
  assert.equal(await page.inputValue("#source"), JUGS);
  await edit(page, /$/, "# A comment");
  await page.reload();
  await toGo(page, 1);
  await page.click("#redo");
  await shows(page, "outlook", "Solved");
});

visit("drafts, files, levels and links of the second release open whole", "help", async (page) => {
  /** @type {{ stored: Record<string, unknown>, links: Record<string, string> }} */
  const { stored, links } = JSON.parse(await readFile("tests/second-release.json", "utf8"));
  await seed(page, stored, "hanoi");
  await toGo(page, 5);
  assert.match(await page.inputValue("#source"), /^# Edited/);
  await edit(page, "# Edited", "# Edited again");
  await page.reload();
  await toGo(page, 5);
  await page.click("#to-mine");
  await shows(page, "used", "1 move");
  await toGo(page, 7);
  await page.click("#browse");
  await page.getByRole("link", { name: "puzzle-1.toml (edited)" }).click();
  await shows(page, "title", "Precious");
  await toGo(page, 7);
  await go(page, "game=water-sort");
  await page.click("#solve-level");
  await shows(page, "steps-verdict", "Solved in 7 moves");
  await page.goto(new URL(links.text ?? "", page.url()).href);
  await toGo(page, 7);
  await page.goto(new URL(links.steps ?? "", page.url()).href);
  await shows(page, "steps-verdict", "Solved in 7 moves");
});
