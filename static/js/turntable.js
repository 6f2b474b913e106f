/**
 * Stand-ins for a model that is too large to send for every frame. One request gives a ring of
 * small views around it, as a sheet, and a drag then only picks among them.
 */

import * as api from "./api.js";

/**
 * @import { Order } from "./order.js"
 * @import { Cell } from "./stage.js"
 */

const VIEWS = 72;
const COLUMNS = 9;
const DEGREES_BETWEEN_RINGS = 10;

export class Turntable {
  /** @type {Map<number, ImageBitmap>} Sheets, by elevation. */
  #rings = new Map();
  #stopper = new AbortController();
  #wanted = 0;
  #loading = false;
  #order;
  #onRing;

  /**
   * @param {Order} order For one small view, without angles or zoom.
   * @param {() => void} onRing
   */
  constructor(order, onRing) {
    this.#order = order;
    this.#onRing = onRing;
  }

  /** @param {Order} order */
  isFor({ files, options }) {
    const own = this.#order;
    return JSON.stringify(options) === JSON.stringify(own.options) &&
      files.length === own.files.length && files.every(({ blob }, i) => blob === own.files[i].blob);
  }

  close() {
    this.#stopper.abort();
    for (const sheet of this.#rings.values()) sheet.close();
  }

  /**
   * Fetches the ring nearest to this elevation, after the one on its way. A failure is left for
   * the full render to explain.
   * @param {number} elevation
   */
  async prepare(elevation) {
    const half = DEGREES_BETWEEN_RINGS / 2;
    this.#wanted = Math.floor(elevation / DEGREES_BETWEEN_RINGS) * DEGREES_BETWEEN_RINGS + half;
    if (this.#loading) return;
    this.#loading = true;
    try {
      while (!this.#rings.has(this.#wanted)) await this.#load(this.#wanted);
      this.#loading = false;
    } catch {
      // It stays "loading", so that a drag doesn't send the model again and again in vain.
    }
  }

  /** @param {number} elevation */
  async #load(elevation) {
    const ring = { views: `${VIEWS}`, columns: `${COLUMNS}`, azimuth: "0" };
    const options = { ...this.#order.options, ...ring, elevation: `${elevation}` };
    const { image } = await api.render({ ...this.#order, options }, this.#stopper.signal);
    this.#rings.set(elevation, await createImageBitmap(image));
    this.#stopper.signal.throwIfAborted();
    this.#onRing();
  }

  /**
   * The nearest view that has arrived.
   * @param {{azimuth: number, elevation: number}} view
   * @returns {Cell | undefined}
   */
  nearest({ azimuth, elevation }) {
    const distance = (/** @type {[number, ImageBitmap]} */ [ring]) => Math.abs(ring - elevation);
    const source = [...this.#rings].sort((a, b) => distance(a) - distance(b)).at(0)?.[1];
    if (!source) return undefined;
    const index = Math.round((azimuth / 360) * VIEWS) % VIEWS;
    const [width, height] = [source.width / COLUMNS, source.height / (VIEWS / COLUMNS)];
    const [column, row] = [index % COLUMNS, Math.floor(index / COLUMNS)];
    return { source, x: column * width, y: row * height, width, height };
  }
}
