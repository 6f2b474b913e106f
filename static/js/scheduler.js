/** When to render: at once, after a pause, or in quick frames. One request runs at a time. */

const PAUSE_MS = 300;

/** @typedef {(signal: AbortSignal) => Promise<void>} Task */

export class Scheduler {
  #running = new AbortController();
  #timer = 0;
  #framing = false;
  #frameIsStale = false;
  #full;
  #frame;

  /**
   * @param {Task} full Renders the picture, and reports its own failures.
   * @param {Task} frame Renders a quick stand-in. If it fails, the full render will say why.
   */
  constructor(full, frame) {
    this.#full = full;
    this.#frame = frame;
  }

  cancel() {
    clearTimeout(this.#timer);
    this.#running.abort();
    this.#running = new AbortController();
    this.#framing = false;
  }

  /** @param {Task} task */
  now(task = this.#full) {
    this.cancel();
    task(this.#running.signal);
  }

  afterPause() {
    this.cancel();
    this.#timer = setTimeout(() => this.now(), PAUSE_MS);
  }

  /** A frame under way is left to finish: if each move cancelled it, none would ever be seen. */
  async inMotion() {
    this.#frameIsStale = true;
    if (this.#framing) return;
    this.cancel();
    this.#framing = true;
    const { signal } = this.#running;
    while (this.#frameIsStale) {
      this.#frameIsStale = false;
      await this.#frame(signal).catch(() => {});
      if (signal.aborted) return;
    }
    this.afterPause();
  }
}
