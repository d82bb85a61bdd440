// Makes the README's picture of the studio.

import { launch, serve } from "./harness.js";

const studio = await serve("english-sixteen");
const browser = await launch();
try {
  const viewport = { width: 1200, height: 860 };
  const page = await browser.newPage({ viewport, reducedMotion: "reduce" });
  await page.goto(studio.url);
  await page.click("#solve");
  await page.getByRole("button", { name: /^12\. / }).click();
  await page.getByText("34 moves to go").waitFor();
  await page.click("#hint");
  await page.locator("#line").evaluate((line) => line.scrollTo(0, 0));
  await page.screenshot({ path: "../docs/images/studio.png" });
} finally {
  await browser.close();
  studio.stop();
}
