// The playground's batches.

import assert from "node:assert/strict";
import { pageTest } from "./browser.js";
import { folderWith, run } from "./support.js";

const percent = (share: number) => `${(100 * share).toFixed(1)}%`;

pageTest("a batch in workers has the command's rates, intervals and winners", async (playground, page) => {
  await playground.choose("dungeon");
  await playground.type("Jobs", "400");
  await playground.type("Require", "regions<=4; share.door>0.01");
  await playground.button("Run a batch").click();
  await page.getByText("400 of 400 jobs").waitFor();

  const words = "dungeon --jobs 400 --require 'regions<=4' --require 'share.door>0.01' --rank path_length --top 12";
  const summary = JSON.parse(run(`wavemill batch ${words} --out run --json --quiet`, folderWith()));
  const { mean, ...connected } = summary.metrics.connected;
  const rates = {
    "Met a contradiction": summary.contradiction_rate,
    "Met the requirements": summary.accepted_rate,
    Connected: { ...connected, value: mean },
  };
  for (const [name, { value, low, high }] of Object.entries(rates)) {
    const cells = await page.getByRole("row", { name }).getByRole("cell").allInnerTexts();
    assert.deepEqual(cells.slice(0, 2), [percent(value), `${percent(low)} to ${percent(high)}`], name);
  }
  const cards = playground.field("Best levels").getByRole("button");
  const winners: { seed: number; metrics: { path_length: number } }[] = summary.winners;
  assert.deepEqual(
    await cards.allTextContents(),
    winners.map(({ seed, metrics }) => `Seed ${seed}: ${metrics.path_length}`),
  );

  await cards.nth(2).click();
  await playground.phase();
  assert.equal(await playground.field("Seed").inputValue(), String(winners[2]?.seed));
  assert.equal(await cards.count(), 12);
  await playground.type("Width", "30");
  await cards.first().waitFor({ state: "detached" });
});

pageTest("a long batch shows results as they come in, and stops with them", async (playground, page) => {
  await playground.choose("beach");
  await playground.type("Jobs", "100000000");
  await playground.button("Run a batch").click();
  const progress = page.getByText(/of 100,000,000 jobs/);
  const first = await progress.innerText();
  await progress.filter({ hasNotText: first }).waitFor();
  await playground.button("Stop the batch").click();
  const stopped = await page.getByText(/^Stopped after/).innerText();
  await page.waitForTimeout(400);
  assert.equal(await progress.innerText(), stopped);
  // Those of the job and of the previews stay.
  for (let waits = 0; page.workers().length > 2; waits++) {
    assert.ok(waits < 300, "the batch's workers are still there");
    await page.waitForTimeout(100);
  }

  await playground.type("Require", "regoins<3");
  await playground.button("Run a batch").click();
  assert.match(
    await page.getByRole("alert").innerText(),
    /--require: unknown metric `regoins`\nhelp: did you mean `regions`/,
  );
});
