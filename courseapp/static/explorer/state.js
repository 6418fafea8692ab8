/** The one state from which every part of an explorer is drawn. */

const LONGEST_TRAIL = 600;

export class State {
  #listeners = [];

  constructor(likelihood, sliders) {
    this.likelihood = likelihood;
    this.sliders = sliders;
    this.trail = [];
    this.best = null;
  }

  /** `current` and `best` each have a `point`, its `logDensities` and their total, `height`. */
  moveTo(point) {
    const logDensities = this.likelihood.logDensities(point);
    this.current = { point, logDensities, height: this.likelihood.total(logDensities) };
    if (!this.best || this.current.height > this.best.height) this.best = this.current;
    this.trail.push(this.current);
    if (this.trail.length > LONGEST_TRAIL) this.trail = this.trail.filter((_, i) => i % 2 === 0);
    for (const listener of this.#listeners) listener(this);
  }

  /** Moves to the nearest point at which the sliders can stop. */
  slideTo(wanted) {
    const point = { ...this.current.point };
    for (const { name, low, high, step } of this.sliders.filter(({ name }) => name in wanted)) {
      const stop = Math.round(Math.min(Math.max(wanted[name], low), high) / step) * step;
      point[name] = Number(stop.toPrecision(12));
    }
    if (this.sliders.some(({ name }) => point[name] !== this.current.point[name])) this.moveTo(point);
  }

  showIn(listeners) {
    this.#listeners = listeners;
    for (const listener of listeners) listener(this);
  }
}
