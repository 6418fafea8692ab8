/** The student's trail through the parameter space; after grading, the likelihood that it crossed. */

import { likelihoodCurve } from "./curve.js";
import { Plot, d3, spaced } from "./plot.js";

const GRID = 60;
const CONTOUR_DROPS = [6, 4, 2.5, 1.25, 0.5, 0.125]; // in log-likelihood, below the maximum

export function landscapePlot(parent, state, maximum, canMove) {
  const [across, up] = state.sliders;
  const plot = new Plot(parent, {
    title: maximum ? "The likelihood, and its maximum" : "Your trail",
    description: `The values tried so far${maximum ? ", over the likelihood with its maximum marked" : ""}`,
    height: 146,
    x: [across.low, across.high],
    y: up ? [up.low, up.high] : [0, 1.15],
    xLabel: across.label,
    yLabel: up?.label,
  });
  plot.drawBottom();
  if (up) plot.drawLeft();
  const top = maximum && state.likelihood.at(maximum);
  const place = ({ point, height }) => [
    point[across.name],
    up ? point[up.name] : Math.exp(height - (top ?? state.best.height + 0.3)) || 0,
  ];
  if (maximum) reveal(plot, state, maximum, place({ point: maximum, height: top }));
  const trail = plot.path(up ? "trail" : "trail spots");
  const [best, current] = [plot.dot("best", 4), plot.dot("current", 5.5)];
  if (canMove) plot.onDrag(up ? "drag-anywhere" : "drag-sideways", (start) => follow(plot, state, start));

  return () => {
    const path = state.trail.map(place);
    trail.attr("d", up ? plot.line(path) : plot.stems(path.map(([x, y]) => [x, y, y])));
    for (const [dot, [x, y]] of [[best, place(state.best)], [current, place(state.current)]]) {
      dot.attr("cx", plot.x(x)).attr("cy", plot.y(y));
    }
  };
}

function follow(plot, state, start) {
  const [across, up] = state.sliders;
  const move = ([x, y]) =>
    state.slideTo({ [across.name]: plot.x.invert(x), ...(up && { [up.name]: plot.y.invert(y) }) });
  move(start);
  return move;
}

function reveal(plot, { likelihood, sliders }, maximum, [x, y]) {
  if (sliders.length === 1) likelihoodCurve(plot, likelihood, maximum, sliders[0].name);
  else drawContours(plot, likelihood, sliders, likelihood.at(maximum));
  const star = d3.symbol(d3.symbolStar, 60)();
  plot.svg.append("path").attr("class", "summit").attr("d", star).attr("transform", `translate(${plot.x(x)},${plot.y(y)})`);
}

function drawContours(plot, likelihood, [across, up], top) {
  const [xs, ys] = [across, up].map(({ low, high }) => spaced(low, high, GRID - 1));
  const drop = (x, y) => Math.max(likelihood.at({ [across.name]: x, [up.name]: y }) - top, -12);
  const heights = ys.flatMap((y) => xs.map((x) => drop(x, y)));
  const contours = d3.contours().size([GRID, GRID]).thresholds(CONTOUR_DROPS.map((d) => -d))(heights);
  // d3 puts the value of cell i at i + 0.5.
  const [column, row] = [plot.x, plot.y].map((scale) => d3.scaleLinear([0.5, GRID - 0.5], scale.range()));
  const onScreen = d3.geoTransform({
    point(x, y) {
      this.stream.point(column(x), row(y));
    },
  });
  for (const contour of contours) plot.path("contour").attr("d", d3.geoPath(onScreen)(contour));
}
