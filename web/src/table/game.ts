/** A game in progress. The page holds its save, so a worker that is lost costs nothing. */
import { batch, signal } from "@preact/signals";
import { Core, type Size } from "../core/core.ts";
import { faultsOf } from "../core/refusal.ts";
import type {
  Fault,
  Files,
  Outcome,
  Project,
  Prompt,
  Screen,
  SentScreen,
  Styled,
  TableRequests,
  Update,
} from "../core/messages.ts";
import { isFull } from "../storage/database.ts";
import type { GameWriter, OpenLine } from "../storage/games.ts";
import { Adviser } from "./adviser.ts";

/** What the last line came to. */
export interface Latest {
  line: string;
  /** The label of the move, if it was made by touch. */
  label: string | null;
  outcome: Outcome | null;
  message: string | null;
  text: Styled | null;
  faults: Fault[];
}

export type Keeping = { state: "kept" } | { state: "copied" } | { state: "failing"; reason: string };

/** How many characters fit across a phone. */
const NARROW = 42;
const PATIENCE_MS = 1500;
const UNTITLED = "Untitled rules";

export class Game {
  readonly screen;
  readonly latest = signal<Latest | null>(null);
  readonly asking = signal<(OpenLine & { label: string | null; prompt: Prompt }) | null>(null);
  readonly isBusy = signal(false);
  /** Whether it has been busy for long enough that the player may want to stop it. */
  readonly isSlow = signal(false);
  readonly keeping = signal<Keeping>({ state: "kept" });
  readonly adviser = new Adviser(() => this.save);
  /** The save as it was opened, and what each line has added. */
  private readonly pieces: string[];
  /** The worker that holds this game, and its being brought back. */
  private generation: number;
  private revived: Promise<unknown> = Promise.resolve();

  private constructor(
    private readonly core: Core,
    opening: Update,
    /** A game that is only being tried has none. */
    readonly writer: GameWriter | null,
    readonly rules: string | null,
  ) {
    this.generation = core.generation;
    this.pieces = [opening.saved];
    this.screen = signal(opening.screen as Screen);
    const { outcome, warnings } = opening;
    if (outcome || warnings.flat().length > 0) {
      this.latest.value = {
        line: outcome?.line ?? "",
        label: null,
        outcome,
        message: null,
        text: null,
        faults: warnings.flat(),
      };
    }
  }

  /** Begins a project or resumes a save. `stop` gives it up. */
  static async open(
    from: { project: Project; seed?: string } | { save: string },
    options: { writer: GameWriter | null; rules: string | null; stop?: AbortSignal; size?: Size },
  ): Promise<Game> {
    const core = new Core(options.size);
    const giveUp = () => core.stop();
    options.stop?.addEventListener("abort", giveUp);
    try {
      const opening =
        "save" in from
          ? await core.ask("resume", from)
          : await core.ask("begin", { project: from.project, seed: from.seed ?? randomSeed() });
      return new Game(core, opening, options.writer, options.rules);
    } catch (error) {
      core.stop();
      throw error;
    } finally {
      options.stop?.removeEventListener("abort", giveUp);
    }
  }

  get save(): string {
    return this.pieces.join("");
  }

  get title(): string {
    return this.screen.value.title ?? UNTITLED;
  }

  async ask<K extends keyof TableRequests>(
    name: K,
    request: TableRequests[K][0],
  ): Promise<TableRequests[K][1]> {
    if (this.generation !== this.core.generation) {
      this.generation = this.core.generation;
      this.revived = this.core.ask("resume", { save: this.save });
    }
    await this.revived;
    const size = this.core.size;
    try {
      return (await this.core.ask("table", { request: { do: name, ...request } })) as TableRequests[K][1];
    } catch (error) {
      // A line can need the full core, which has yet to be given the game.
      if (size === this.core.size) throw error;
      return this.ask(name, request);
    }
  }

  /** Nothing is shown until it is stored, or is known not to be. A line that comes during another is dropped. */
  async enter(
    line: string,
    label: string | null = null,
    answers: string[] = [],
    onShow?: () => void,
  ): Promise<void> {
    if (this.isBusy.value) return;
    this.isBusy.value = true;
    const patience = setTimeout(() => (this.isSlow.value = true), PATIENCE_MS);
    let update: Update;
    try {
      update = await this.ask("enter", { line, answers, width: innerWidth < 700 ? NARROW : 72 });
    } catch (error) {
      const faults = faultsOf(error);
      update = {
        outcome: null,
        prompt: null,
        message: null,
        text: null,
        faults,
        warnings: [],
        saved: "",
        screen: null,
      };
    }
    const { prompt, outcome, message, text, faults, warnings, saved } = update;
    const screen = update.screen && withAllCards(update.screen, this.screen.value);
    if (saved) this.pieces.push(saved);
    if (saved || prompt || this.asking.value)
      await this.keep(prompt && { line, answers }, screen ?? this.screen.value);
    clearTimeout(patience);
    batch(() => {
      this.asking.value = prompt && { line, answers, label, prompt };
      if (screen) this.screen.value = screen;
      if (!prompt)
        this.latest.value = { line, label, outcome, message, text, faults: [...faults, ...warnings.flat()] };
      this.isBusy.value = this.isSlow.value = false;
      onShow?.();
    });
  }

  /** An empty answer leaves it to chance. */
  async answer(text: string): Promise<void> {
    const asking = this.asking.value;
    if (asking) await this.enter(asking.line, asking.label, [...asking.answers, text]);
  }

  async cancelQuestion(): Promise<void> {
    this.asking.value = null;
    await this.keep();
  }

  /** Goes on under the same rules as they are now written. */
  async reload(files: Files): Promise<void> {
    await this.ask("files", { files });
    await this.enter("reload");
  }

  /** After a failure, all that is not yet stored is tried again with the next move. */
  async keep(asking: OpenLine | null = null, screen: Screen = this.screen.value): Promise<void> {
    try {
      const details = {
        rules: this.rules,
        title: screen.title ?? UNTITLED,
        summary: screen.summary,
        asking,
      };
      const isCopy = await this.writer?.write(this.pieces, details);
      if (isCopy || this.keeping.value.state === "failing")
        this.keeping.value = { state: isCopy ? "copied" : "kept" };
    } catch (error) {
      this.keeping.value = {
        state: "failing",
        reason: isFull(error) ? "This browser's storage is full." : "This browser refuses to store it.",
      };
    }
  }

  /** Ends whatever is being worked out. The game is as it was. */
  stop(): void {
    this.core.stop();
    this.adviser.stop();
  }
}

function withAllCards(sent: SentScreen, before: Screen): Screen {
  const forces = sent.forces.map(({ kind, cards }, position) => ({
    kind,
    cards: cards.map((card, at) => card ?? before.forces[position]?.cards[at]).filter((card) => !!card),
  }));
  return { ...sent, forces };
}

/** Below 2^53, as on the command line. */
function randomSeed(): string {
  return String((crypto.getRandomValues(new BigUint64Array(1))[0] ?? 0n) >> 11n);
}
