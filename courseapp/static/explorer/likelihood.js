/** A model and its data. Everything is in logs, so that no product underflows. */

import { compile } from "./expression.js";

const BOUNDARY_SLACK = 4 * Number.EPSILON; // 3*(m/3) can fall short of m

export class Model {
  constructor({ logDensity, low, high, discrete, centre }) {
    this.discrete = discrete;
    this.low = compile(low);
    this.high = compile(high);
    this.centre = centre === null ? null : compile(centre);
    this.formula = compile(logDensity);
  }

  /** `values` holds x, the parameters and any design. */
  logDensity(values) {
    const [low, high] = [this.low(values), this.high(values)];
    const size = (end) => (Number.isFinite(end) ? Math.abs(end) : 0);
    const slack = BOUNDARY_SLACK * Math.max(size(low), size(high));
    const height = values.x >= low - slack && values.x <= high + slack ? this.formula(values) : NaN;
    return Number.isNaN(height) ? -Infinity : height;
  }
}

export class Likelihood {
  constructor({ model, data, counts, design }) {
    this.model = new Model(model);
    this.design = Object.keys(design);
    const observations = data.map((x, i) => ({
      count: counts[i],
      known: { x, ...Object.fromEntries(this.design.map((name) => [name, design[name][i]])) },
    }));
    this.observations = this.model.discrete && !this.design.length ? tallied(observations) : observations;
    this.observations.sort((a, b) => a.known.x - b.known.x);
  }

  /** The log density of each of `observations`. */
  logDensities(point) {
    const values = { ...point };
    return this.observations.map(({ known }) => this.model.logDensity(Object.assign(values, known)));
  }

  total(logDensities) {
    const sum = logDensities.reduce((s, term, i) => s + this.observations[i].count * term, 0);
    return Number.isNaN(sum) ? -Infinity : sum;
  }

  at(point) {
    return this.total(this.logDensities(point));
  }
}

function tallied(observations) {
  const counts = new Map();
  for (const { count, known } of observations) counts.set(known.x, count + (counts.get(known.x) ?? 0));
  return [...counts].map(([x, count]) => ({ count, known: { x } }));
}
