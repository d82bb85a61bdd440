// A level that is read from a screenshot. The page draws the pictures itself.

/** @import { Page } from "playwright-core" */

import assert from "node:assert/strict";
import { drag, PHONE, shows, visit } from "./visit.js";

/**
 * Pastes or drops a picture of tubes in rows of three.
 * @param {Page} page
 * @param {"paste" | "drop"} how
 * @param {string[]} tubes Each has a letter for each layer, from the bottom.
 */
async function give(page, how, tubes) {
  await page.locator("main:visible").waitFor();
  await page.evaluate(
    async ({ how, tubes }) => {
      /** @type {Record<string, string>} */
      const shades = { r: "#c8281e", g: "#28a03c", b: "#2850dc", y: "#f0dc32" };
      const canvas = new OffscreenCanvas(300, 500);
      const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d"));
      Object.assign(pen, { fillStyle: "#14161e", strokeStyle: "#c8ccd2", lineWidth: 3 });
      pen.fillRect(0, 0, 300, 500);
      for (const [index, tube] of tubes.entries()) {
        const [x, y] = [45 + 85 * (index % 3), 70 + 200 * Math.floor(index / 3)];
        for (const [up, letter] of [...tube].entries()) {
          pen.fillStyle = shades[letter] ?? "";
          pen.fillRect(x, y + 112 - 32 * up, 40, 32);
        }
        pen.strokeRect(x - 2, y, 44, 146);
      }
      const data = new DataTransfer();
      data.items.add(new File([await canvas.convertToBlob()], "shot.png", { type: "image/png" }));
      const events = {
        paste: new ClipboardEvent("paste", { clipboardData: data }),
        drop: new DragEvent("drop", { dataTransfer: data }),
      };
      dispatchEvent(events[how]);
    },
    { how, tubes },
  );
}

visit(
  "a screenshot opens in the painter, where a doubt is settled by a tap",
  "games",
  async (page) => {
    await give(page, "paste", ["rrgy", "gbyb", "bgrg", "yryy", "", ""]);
    await page.locator("#shot").getByRole("button", { name: "Water sort" }).tap();
    await page.locator("#original image").waitFor();
    await page.reload();
    await page.locator("#original rect").first().waitFor();
    assert(await page.isDisabled("#solve-level"));
    await page.tap('#canvas [aria-label^="tube 4, place 4: yellow"]');
    await page.locator("#palette").getByRole("button", { name: "blue", exact: true }).tap();
    assert.equal(await page.locator("#canvas .doubtful").count(), 0);
    await page.tap("#solve-level");
    await shows(page, "steps-verdict", "proven shortest");
    const link = new URLSearchParams(new URL(page.url()).hash.slice(1));
    assert.equal(link.get("rows"), "3,3");
    assert.match(link.get("steps") ?? "", /yellow red yellow blue \|/);
    assert.match(link.get("steps") ?? "", /"red" = "#c8281e"/);
  },
  PHONE,
);

visit(
  "a doubt holds Solve back until the player has compared the level with the picture",
  "game=water-sort",
  async (page) => {
    // No tube is empty, so one has probably been missed.
    await give(page, "drop", ["rrgy", "gbyb", "bgrg", "yryb"]);
    await shows(page, "faults", "missed");
    await page.tap("#more-columns");
    await page.tap("#language");
    await shows(page, "faults", "漏掉");
    assert(await page.isDisabled("#solve-level"));
    await page.tap("#confirm");
    assert(await page.isEnabled("#solve-level"));
    await page.tap("#unpaint");
    assert(await page.isDisabled("#solve-level"));
  },
  PHONE,
);

visit("where no board is found, a box is dragged round it", "game=flood-it", async (page) => {
  await give(page, "drop", []);
  await shows(page, "shot-message", "Drag a box");
  const picture = await page.locator("#shot-picture").boundingBox();
  assert(picture);
  const [x, y] = [picture.x + picture.width / 2, picture.y + picture.height / 2];
  await drag(page, { x: x - 100, y: y - 100 }, { x: x + 100, y: y + 100 });
  await page.click("#fewer-shot-rows");
  await page.click("#shot-read");
  await page.locator("#original image").waitFor();
  assert.equal(await page.locator("#canvas .cell").count(), 30);
});
