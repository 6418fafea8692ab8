/** Responses against a design variable, each with its own density drawn sideways at its dose. */

import { Plot, d3, spaced } from "./plot.js";
import { steer } from "./steering.js";

const WIDEST_DENSITY = 34; // pixels

export function dosePlot(parent, state, canMove) {
  const { model, observations, design } = state.likelihood;
  const [dose] = design;
  const plot = new Plot(parent, {
    title: "Data and fitted curve",
    description: `The observations against ${dose}, each with a dashed line as long as its density`,
    height: 200,
    x: padded(observations.map(({ known }) => known[dose]), 0.04, 0.14),
    y: padded(observations.map(({ known }) => known.x), 0.25, 0.25),
    xLabel: dose,
    yLabel: "x",
  });
  plot.drawBottom().drawLeft();
  const [shades, middle, stems] = ["shade", "density", "stem"].map((name) => plot.path(name));
  for (const { known } of observations) {
    plot.dot("datum", 3.5).attr("cx", plot.x(known[dose])).attr("cy", plot.y(known.x));
  }
  const rows = [...new Map(observations.map(({ known }) => [known[dose], known])).values()];
  const hasCurve = model.centre && design.length === 1;
  const centreAt = (point, at) => model.centre({ ...point, [dose]: at });
  if (canMove && hasCurve) {
    const held = (x) => (point) => [0, plot.y(centreAt(point, Math.max(plot.x.invert(x), d3.min(rows, (r) => r[dose]))))];
    plot.onDrag("drag-anywhere", (start) => steer(state, held(start[0]), start));
  }

  return ({ current: { point, logDensities } }) => {
    const profiles = rows.map((row) => profile(plot, model, { ...point, ...row }));
    const scale = WIDEST_DENSITY / (d3.max(profiles.flat(), ([, density]) => density) || 1);
    const sideways = (row, i) => {
      const left = plot.x(row[dose]);
      const outline = profiles[i].map(([y, density]) => `L${left + scale * density},${plot.y(y)}`);
      return `M${left},${plot.y.range()[0]}${outline.join("")}H${left}Z`;
    };
    const stem = ({ known }, i) => `M${plot.x(known[dose])},${plot.y(known.x)}h${Math.min(scale * Math.exp(logDensities[i]), 99)}`;
    shades.attr("d", rows.map(sideways).join(""));
    stems.attr("d", observations.map(stem).join(""));
    if (!hasCurve) return;
    const doses = spaced(d3.min(rows, (row) => row[dose]), plot.x.domain()[1], 120);
    middle.attr("d", plot.line(doses.map((at) => [at, centreAt(point, at)])));
  };
}

function padded(values, before, after) {
  const [low, high] = d3.extent(values);
  return [low - before * (high - low || 1), high + after * (high - low || 1)];
}

function profile(plot, model, values) {
  const at = (y) => Math.exp(model.logDensity({ ...values, x: model.discrete ? Math.round(y) : y }));
  return spaced(...plot.y.domain(), 100).map((y) => [y, Number.isFinite(at(y)) ? at(y) : 0]);
}
