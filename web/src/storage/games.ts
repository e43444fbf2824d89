/** Games in progress. */
import { newId, withDatabase } from "./database.ts";

/** A line that has stopped to ask something, with the answers so far. */
export interface OpenLine {
  line: string;
  answers: string[];
}

export interface GameDetails {
  /** The name of the rule set that it began from. An opened save has none. */
  rules: string | null;
  title: string;
  summary: string;
  asking: OpenLine | null;
}

export interface GameRecord extends GameDetails {
  id: string;
  updated: number;
  parts: number;
}

const partsOf = (id: string) => IDBKeyRange.bound([id, 0], [id, Infinity]);

/** The latest first. */
export async function listGames(): Promise<GameRecord[]> {
  const games = await withDatabase((database) => database.getAll("games"));
  return games.toSorted((a, b) => b.updated - a.updated);
}

export function readGame(id: string): Promise<{ record: GameRecord; save: string } | undefined> {
  return withDatabase(async (database) => {
    const reading = database.transaction(["games", "parts"]);
    const [record, parts] = await Promise.all([
      reading.objectStore("games").get(id),
      reading.objectStore("parts").getAll(partsOf(id)),
    ]);
    return record && { record, save: parts.join("") };
  });
}

export function deleteGame(id: string): Promise<void> {
  return withDatabase(async (database) => {
    const writing = database.transaction(["games", "parts"], "readwrite");
    await Promise.all([
      writing.objectStore("games").delete(id),
      writing.objectStore("parts").delete(partsOf(id)),
      writing.done,
    ]);
  });
}

/** Writes one game as it grows. It never writes over moves that another tab has made. */
export class GameWriter {
  /** How many of the save's pieces have been written. */
  private written = 0;

  constructor(
    public id: string = newId(),
    /** The parts that the store is known to hold, and their text if they are not this writer's own. */
    private stored: { parts: number; save: string } = { parts: 0, save: "" },
  ) {}

  /**
   * The save comes in the pieces that it has grown by, so that a move costs no more in a long game.
   * Says whether the game had moved on elsewhere, so that this one now goes on as a copy with a new id.
   */
  async write(pieces: readonly string[], details: GameDetails): Promise<boolean> {
    const length = pieces.length;
    const written = await withDatabase(async (database) => {
      const writing = database.transaction(["games", "parts"], "readwrite", { durability: "strict" });
      const [games, parts] = [writing.objectStore("games"), writing.objectStore("parts")];
      const change = async () => {
        const found = await games.get(this.id);
        const id = found && found.parts !== this.stored.parts ? newId() : this.id;
        const unwritten = pieces.slice(this.written, length).join("");
        const goesOn = found && id === this.id && unwritten.startsWith(this.stored.save);
        const added = goesOn ? unwritten.slice(this.stored.save.length) : pieces.slice(0, length).join("");
        let count = goesOn ? found.parts : 0;
        const requests: Promise<unknown>[] = [];
        try {
          if (!goesOn) requests.push(parts.delete(partsOf(id)));
          if (added) requests.push(parts.put(added, [id, count++]));
          requests.push(games.put({ ...details, id, updated: Date.now(), parts: count }));
          // The player is waiting, so nothing waits for the answer to each request.
          writing.commit();
        } catch (error) {
          // A request that throws at once would leave the others to be committed without it.
          if (!writing.error) writing.abort();
          throw error;
        } finally {
          // The transaction fails with any of them, and says why.
          void Promise.allSettled(requests);
        }
        return { id, count };
      };
      return (await Promise.all([change(), writing.done]))[0];
    });
    const isCopy = written.id !== this.id;
    [this.id, this.stored, this.written] = [written.id, { parts: written.count, save: "" }, length];
    return isCopy;
  }
}
