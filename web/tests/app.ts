/** The built app, served under a path as a static host would, and the ways that a player touches it. */
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { test as base, type CDPSession, expect, type Locator, type Page } from "@playwright/test";
import { ROOT } from "../build/cargo.ts";

export const DIST = join(ROOT, "web", "dist");
export const FORD = join(ROOT, "web", "tests", "fixtures", "ford.rules");
export const HOSTILE = "<img src=x onerror=window.hacked=true>";

const TYPES: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".png": "image/png",
  ".webmanifest": "application/manifest+json",
};

export interface Site {
  url: string;
  /** What has been asked for, by its path within the site. */
  served: string[];
  isUp: boolean;
  /** Changes each file on its way, as a new release would. */
  edit(path: string, contents: Buffer): Buffer | string;
}

export const test = base.extend<{ isSingleFile: boolean; site: Site; app: App }>({
  isSingleFile: [false, { option: true }],
  site: async ({ isSingleFile }, use) => {
    const site: Site = { url: "", served: [], isUp: true, edit: (_, contents) => contents };
    const server = createServer(async (request, response) => {
      const path = /^\/club\/games\/([\w./-]*)/.exec(request.url!)?.[1]?.replace(/^$/, "index.html");
      if (!site.isUp) return response.destroy();
      const contents = path && !path.includes("..") && (await readFile(join(DIST, path)).catch(() => null));
      if (!contents) return response.writeHead(404).end();
      site.served.push(path);
      response.writeHead(200, { "content-type": TYPES[extname(path)] ?? "application/octet-stream" });
      return response.end(site.edit(path, contents));
    });
    await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
    const port = (server.address() as AddressInfo).port;
    site.url = isSingleFile
      ? pathToFileURL(join(DIST, "sandtable.html")).href
      : `http://127.0.0.1:${port}/club/games/`;
    await use(site);
    server.closeAllConnections();
    server.close();
  },
  // Every test also holds that nothing throws, breaks the page's policy or goes to another origin.
  app: async ({ page, context, site }, use) => {
    const troubles: string[] = [];
    context.on("weberror", (error) => troubles.push(error.error().message));
    context.on(
      "console",
      (line) => line.text().includes("Content Security Policy") && troubles.push(line.text()),
    );
    context.on("request", (request) => {
      if (/^https?:/.test(request.url()) && !request.url().startsWith(site.url)) troubles.push(request.url());
    });
    await use(new App(page, site.url));
    expect(troubles).toEqual([]);
  },
});

export class App {
  taps = 0;
  /** How long the page is left alone after each tap. */
  pauseMs = 0;
  /** With a pause, how long the finger stays down. */
  restMs = 0;
  private input: CDPSession | undefined;

  constructor(
    readonly page: Page,
    readonly url: string,
  ) {}

  get result() {
    return this.page.getByRole("region", { name: "Result" });
  }

  get panel() {
    return this.page.locator(".panel");
  }

  get banner() {
    return this.page.locator(".banner");
  }

  async newTab() {
    return new App(await this.page.context().newPage(), this.url);
  }

  /** Each new game then has this seed. */
  async seed(seed: number) {
    await this.page.addInitScript((fixed) => {
      const random = crypto.getRandomValues.bind(crypto);
      const seeded = (array: Uint32Array<ArrayBuffer> | BigUint64Array<ArrayBuffer>) =>
        array instanceof BigUint64Array ? array.fill(BigInt(fixed) << 11n) : random(array);
      Object.assign(crypto, { getRandomValues: seeded });
    }, seed);
  }

  async play(game: string) {
    await this.page.goto(`${this.url}#play=${game}`);
    await this.settle();
  }

  async open(...files: string[]) {
    await this.page.goto(this.url);
    await this.page.locator("input[type=file]").setInputFiles(files);
  }

  async playFord() {
    await this.open(FORD);
    await this.page.getByRole("button", { name: "Start the game" }).tap();
    await this.settle();
  }

  /** Waits until the table takes taps. */
  async settle() {
    await this.page.locator(".table:not(:has(.panel-body[aria-busy=true])) .bar[aria-busy=false]").waitFor();
  }

  /** A button that is in sight, by the start of its name. What is open comes before what is beside it. */
  async tap(target: string | Locator) {
    await this.settle();
    const name = new RegExp(`^${String(target).replace(/[.*+?^${}()|[\]\\]/g, "\\$&")}`);
    const isInBar = /^(Next:|Undo|Menu)/.test(String(target));
    const within = (await this.panel.count()) > 0 && !isInBar ? this.panel : this.page;
    const button = typeof target === "string" ? within.getByRole("button", { name }).first() : target;
    await button.tap({ trial: this.pauseMs > 0 });
    if (this.pauseMs > 0) {
      const { x, y, width, height } = (await button.boundingBox())!;
      await this.touch(x + width / 2, y + height / 2);
      await setTimeout(this.pauseMs);
    }
    this.taps++;
  }

  private async touch(x: number, y: number) {
    if (this.restMs === 0) return this.page.touchscreen.tap(x, y);
    const input = (this.input ??= await this.page.context().newCDPSession(this.page));
    await input.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x, y }] });
    await setTimeout(this.restMs);
    await input.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  }

  /** It may be still working when this returns. */
  async send(line: string) {
    await this.tap("Menu");
    await this.tap("Type a line");
    await this.page.getByRole("textbox", { name: "Line" }).fill(line);
    await this.page.keyboard.press("Enter");
  }

  async type(line: string) {
    await this.send(line);
    await expect(this.panel).toHaveCount(0);
    await this.settle();
  }

  async useOwnDice() {
    await this.tap("Menu");
    await this.tap(this.page.getByRole("switch"));
    await this.tap("Close");
  }

  /** Gives the file's path. */
  async download(button: string, name: string) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.tap(button)]);
    const path = test.info().outputPath(name);
    await download.saveAs(path);
    return path;
  }

  async exportSave(name = "game.save") {
    await this.tap("Menu");
    const path = await this.download("Export", name);
    await this.tap("Close");
    return path;
  }
}
