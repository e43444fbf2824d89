/** Play by touch. */
import { join } from "node:path";
import { expect } from "@playwright/test";
import { ROOT } from "../build/cargo.ts";
import { test } from "./app.ts";
import { lastAnswer } from "./command-line.ts";
import { makeMove } from "./moves.ts";

for (const game of ["arriba", "npow", "hell-broke-loose", "cowpens"]) {
  test(`${game} is played by touch, and is the same battle natively @both`, async ({ app }) => {
    await app.seed(7);
    await app.play(game);
    for (let move = 0; move < 18; move++) await makeMove(app, move);
    const played = lastAnswer(["--save", await app.exportSave()], ["log"]).log;
    expect(played.length).toBeGreaterThanOrEqual(12);
    const lines = played.map((entry: { line: string }) => entry.line);
    expect(lastAnswer([game, "--seed", "7"], [...lines, "log"]).log).toEqual(played);
  });
}

test("a move is put together from its units, its figure and its factors, with its odds", async ({ app }) => {
  await app.playFord();
  for (const target of [
    "Shoot",
    "Ash",
    "Dunn",
    "1",
    "2",
    "Cover",
    "Stone wall",
    "More: Sniper",
    "More: Sniper",
    "More: Sniper",
  ])
    await app.tap(target);
  await expect(app.panel.getByRole("button", { name: "Cover" })).toHaveAttribute("aria-pressed", "false");
  // d6 + 3 − 2 is 4 or more on four faces of six.
  await expect(app.panel.getByRole("group", { name: "Odds" })).toContainText("Hit 67%");
  await app.tap("Roll");
  await expect(app.result).toContainText("shoot ash dunn 12 with wall, 3 snipers");
});

test("a unit that is refused gives the rule's reason, and can be taken anyway", async ({ app }) => {
  await app.playFord();
  for (const target of ["Shoot", "Dunn"]) await app.tap(target);
  await expect(app.panel.getByRole("alert")).toContainText("Dunn must wait");
  for (const target of ["Do it anyway", "Ash", "9", "Roll anyway"]) await app.tap(target);
  await expect(app.result).toContainText("anyway shoot dunn ash 9");
  await expect(app.result).toContainText("overruled: Dunn must wait");
});

test("a move can start from a unit, an only option is filled in, and each side has its factors", async ({
  app,
}) => {
  await app.playFord();
  await app.type("birch.acted = true");
  for (const target of ["Dunn", "Brawl"]) await app.tap(target);
  await app.tap(app.panel.getByRole("group", { name: "Dunn" }).getByRole("button", { name: "Uphill" }));
  await app.tap(app.panel.getByText("The umpire's own modifier"));
  for (const target of ["Less: Vigour, Ash", "Roll"]) await app.tap(target);
  await expect(app.result).toContainText("brawl ash dunn with uphill for dunn, -1 on vigour for ash");
});

test("your own dice and cards are touched, and a unit that leaves play is told of", async ({ app }) => {
  await app.playFord();
  await app.useOwnDice();
  for (const target of ["Shoot", "Ash", "Dunn", "5", "Roll"]) await app.tap(target);
  await expect(app.panel).toContainText("Roll d6");
  await expect(app.panel).toContainText("Ash · Wounds");
  await app.tap("6");
  await expect(app.result).toContainText("Out of play: Dunn");
  for (const target of ["Omen", "Foul"]) await app.tap(target);
  await expect(app.result).toContainText("The river rises.");
  for (const target of ["Brawl", "Roll", "6", "5", "1", "2"]) await app.tap(target);
  await expect(app.result.locator(".big")).toHaveText("Birch");
});

test("a value on a card is corrected by touch, and Undo takes that back", async ({ app }) => {
  await app.playFord();
  for (const target of ["Ash", "Correct Men", "2"]) await app.tap(target);
  await expect(app.panel.getByRole("img", { name: "2 of 4" })).toBeVisible();
  await app.tap("Undo");
  await expect(app.result).toContainText("ash.men = 2");
  await expect(app.page.getByRole("button", { name: "Ash Men 4 of 4" })).toBeVisible();
});

test("a second tap during a roll does not roll again, and Back never leaves the game @both", async ({
  app,
  page,
}) => {
  await app.playFord();
  await page.locator(".next").dblclick();
  await app.settle();
  await expect(app.banner).toContainText("Turn 2");
  await app.tap("Shoot");
  for (let times = 0; times < 3; times++) {
    await page.goBack();
    await expect(app.panel).toHaveCount(0);
  }
  await expect(app.banner).toContainText("Turn 2");
});

test("a finger presses a button once as it lifts, and not if it slides away or is one of two", async ({
  app,
  page,
  context,
}) => {
  await app.playFord();
  const input = await context.newCDPSession(page);
  const { x, y } = (await page.locator(".next").boundingBox())!;
  const finger = (id: number, right: number) => ({ id, x: x + right, y: y + 20 });
  const [on, away, beside] = [finger(0, 20), finger(0, 150), finger(1, 60)];
  const touch = (...places: (typeof on)[][]) =>
    Promise.all(
      [...places, []].map((touchPoints, step) => {
        const type = step === 0 ? "touchStart" : step < places.length ? "touchMove" : "touchEnd";
        return input.send("Input.dispatchTouchEvent", { type, touchPoints });
      }),
    );
  const clicks = await page.evaluateHandle(() => {
    const seen: boolean[] = [];
    addEventListener("click", (event) => seen.push(event.isTrusted), true);
    return seen;
  });
  await touch([on], [away], [on]);
  await touch([on, beside]);
  await touch([on]);
  await expect(app.banner).toContainText("Turn 2");
  await app.settle();
  expect(await clicks.jsonValue()).toEqual([false]);
  await Promise.all([touch([on]), touch([on])]);
  await app.settle();
  await expect(app.banner).toContainText("Turn 3");
});

test("a typed line is completed, asks for what it lacks, and can be stopped", async ({ app }) => {
  await app.playFord();
  await app.send("sho as");
  for (const target of ["Dunn", "4", "Roll"]) await app.tap(target);
  await expect(app.result).toContainText("shoot ash dunn 4");
  await app.tap("Undo");
  await app.send("shout ash");
  await expect(app.panel.getByRole("alert")).toBeVisible();
  await app.page.getByRole("textbox", { name: "Line" }).fill("shoo");
  for (const target of ["shoot", "ash", "Go", "Dunn", "3", "Roll"]) await app.tap(target);
  await expect(app.result).toContainText("shoot ash dunn 3");
  await app.send("sim -n 100000000000 d6");
  await app.page.getByRole("button", { name: "Still working" }).tap();
  await app.tap("Undo");
  await expect(app.result).toContainText("Took back: shoot ash dunn 3");
});

test("the sheet can be searched, and the tray rolls plain dice @both", async ({ app, page }) => {
  await app.playFord();
  for (const target of ["Menu", "Reference sheet"]) await app.tap(target);
  const sheet = page.frameLocator("iframe");
  await expect(sheet.getByRole("cell", { name: "Uphill" })).toBeVisible();
  await page.getByRole("searchbox").fill("stone WALL");
  await expect(sheet.getByRole("cell", { name: "Uphill" })).toBeHidden();
  await expect(sheet.getByText("Stone wall")).toBeVisible();
  for (const target of ["Menu", "Dice tray", "More", "More", "Roll 3 of 8"]) await app.tap(target);
  await expect(app.panel.locator(".result .die")).toHaveCount(3);
});

test("a new game takes settings, house rules and an army from a spreadsheet", async ({ app, page }) => {
  await page.goto(app.url);
  await page.getByRole("link", { name: /^Arriba/ }).tap();
  await page.getByRole("checkbox", { name: /tea/i }).check();
  await page.getByRole("textbox", { name: /^Ammo lasts/ }).fill("5");
  await page.locator("input[type=file]").setInputFiles({
    name: "ours.csv",
    mimeType: "text/csv",
    buffer: Buffer.from("id;name;side;type\r\nred;Rojos;Repubican;Company\r\n"),
  });
  await expect(page.getByRole("alert")).toContainText("ours.csv, line 2");
  await page.getByRole("button", { name: "Use the rules' own units" }).tap();
  await page.locator("input[type=file]").setInputFiles(join(ROOT, "examples", "arriba", "army.csv"));
  await page.getByRole("button", { name: "Start the game" }).tap();
  const save = await app.exportSave();
  expect(lastAnswer(["--save", save], ["ammo_lasts"]).value).toBe(5);
  expect(lastAnswer(["--save", save], ["left(activation)"]).value.join()).toMatch(/tea/i);
  const own = lastAnswer([join(ROOT, "examples", "arriba", "army-from-csv.rules")], ["all Unit"]).value;
  expect(lastAnswer(["--save", save], ["all Unit"]).value).toEqual(own);
});

test("the spreadsheet to fill in gives the game's own army back", async ({ app, page }) => {
  for (const game of ["arriba", "npow", "hell-broke-loose", "cowpens"]) {
    await page.goto(`${app.url}#new=${game}`);
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.getByRole("button", { name: "Get one to fill in" }).tap(),
    ]);
    await download.saveAs(test.info().outputPath("army.csv"));
    await page.locator("input[type=file]").setInputFiles(test.info().outputPath("army.csv"));
    await expect(page.getByText("The units come from army.csv")).toBeVisible();
    await page.getByRole("button", { name: "Start the game" }).tap();
    expect(lastAnswer(["--save", await app.exportSave(`${game}.save`)], ["show"]).show.units).toEqual(
      lastAnswer([game], ["show"]).show.units,
    );
  }
});

test("every recipe of the cookbook gets a screen with something to do", async ({ app, page }) => {
  await page.goto(app.url);
  const recipes = await page
    .locator("a[href^='#new=cookbook']")
    .evaluateAll((links) => links.map((link) => (link as HTMLAnchorElement).hash));
  expect(recipes.length).toBeGreaterThan(5);
  for (const recipe of recipes) {
    await page.goto("about:blank");
    await app.play(recipe.replace("#new=", ""));
    await expect(page.locator(".dock button, .next").first()).toBeVisible();
  }
});

test("a move can be made with the keyboard alone", async ({ app, page }) => {
  await app.playFord();
  const press = async (name: string) => {
    const button = page.getByRole("button", { name: new RegExp(`^${name}`) }).first();
    await expect(button).toBeVisible();
    for (let tabs = 0; !(await button.evaluate((it) => it === document.activeElement)); tabs++) {
      expect(tabs).toBeLessThan(40);
      await page.keyboard.press("Tab");
    }
    await page.keyboard.press("Enter");
  };
  for (const name of ["Shoot", "Ash", "Dunn", "7", "Roll"]) await press(name);
  await expect(app.result).toContainText("shoot ash dunn 7");
  await expect(app.result).toBeFocused();
  await press("Brawl");
  await page.keyboard.press("Escape");
  await expect(app.panel).toHaveCount(0);
});

test("what the small core leaves out is done by the full one, at the start or in mid-game", async ({
  app,
  page,
  site,
}) => {
  const hasFullCore = () => site.served.some((path) => path.includes("full-core"));
  await app.playFord();
  await app.type("ash.men = 3");
  expect(hasFullCore()).toBe(false);
  await app.type('"{ash.men} Cafe\u0301s" == "3 Caf\u00e9s"');
  await expect(app.result.locator(".big")).toHaveText(/true|yes/i);
  expect(hasFullCore()).toBe(true);

  await page.goto("about:blank");
  await page.goto(app.url);
  const buffer = Buffer.from('\ufefftable find on d1 { 1 | "Thälmann" }', "utf16le");
  await page.locator("input[type=file]").setInputFiles({ name: "old.rules", mimeType: "text/plain", buffer });
  await page.getByRole("button", { name: "Start the game" }).tap();
  await app.tap("Find");
  await expect(app.result).toContainText("Thälmann");
});
