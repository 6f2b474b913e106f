/** One file's undo and redo. The browser's own has one history for the whole page. */

/** @typedef {{text: string, start: number, end: number}} Snapshot The text and its selection. */

const MOST_STEPS = 200;
const PAUSE_MS = 1000;

export class TextHistory {
  /** @type {Snapshot[]} */
  #past = [];
  /** @type {Snapshot[]} */
  #future = [];
  /** @type {{kind: string, time: number, caret: number} | undefined} */
  #run;

  /**
   * Keys of one kind, pressed in one place without a pause, make one step.
   * @param {Snapshot} before
   * @param {Snapshot} after
   * @param {string} kind The event's inputType.
   */
  record(before, after, kind) {
    const run = this.#run;
    const time = performance.now();
    const goesOn = run?.kind === kind && time - run.time < PAUSE_MS &&
      before.start === run.caret && before.end === run.caret;
    if (!goesOn) this.#past = [...this.#past.slice(1 - MOST_STEPS), before];
    this.#future = [];
    this.#run = { kind, time, caret: after.end };
  }

  /**
   * @param {"historyUndo" | "historyRedo"} direction
   * @param {Snapshot} present
   */
  step(direction, present) {
    const undoes = direction === "historyUndo";
    const next = (undoes ? this.#past : this.#future).pop();
    if (next) (undoes ? this.#future : this.#past).push(present);
    this.#run = undefined;
    return next;
  }
}
