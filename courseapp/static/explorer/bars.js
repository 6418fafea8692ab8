/** The blue bar of the current likelihood, and the grey one of the best so far. */

import { d3 } from "./plot.js";

const HEADROOM = Math.log(2.2);

export function likelihoodBars(parent, state, maximum, canMove) {
  const bars = d3.select(parent).append("div").attr("class", "bars");
  const [current, best] = [bar(bars, "current", "Current likelihood"), bar(bars, "best", "Best so far")];
  const foot = bars.append("div").attr("class", "bars-foot");
  const logged = foot.append("span").attr("class", "log-likelihood");
  const back = canMove && button(foot, "Back to my best", () => state.moveTo(state.best.point));
  if (canMove && maximum) button(foot, "Go to the maximum", () => state.moveTo(tidied(state, maximum)));

  // While graded, the scale follows the student's own best, so its end says nothing of the maximum.
  let full = maximum ? state.likelihood.at(maximum) : -Infinity;
  return () => {
    if (!maximum && state.best.height >= full) full = state.best.height + HEADROOM;
    current(state.current.height, full);
    best(state.best.height, full);
    logged.text(`Log-likelihood ${logWords(state.current.height)}`);
    if (back) back.attr("aria-disabled", state.current.height >= state.best.height);
  };
}

function bar(parent, className, name) {
  const row = parent.append("div").attr("class", `gauge ${className}`);
  row.append("span").text(name);
  const amount = row.append("span").attr("class", "amount");
  const fill = row.append("span").attr("class", "track").append("span");
  return (height, full) => {
    fill.style("transform", `scaleX(${Math.min(Math.exp(height - full) || 0, 1)})`);
    const [mantissa, exponent] = fromLog(height);
    amount.text(mantissa).append("sup").text(exponent);
  };
}

function button(parent, text, action) {
  return parent.append("button").attr("type", "button").attr("class", "link").text(text).on("click", action);
}

/** The maximum in six digits, unless rounding would step off the support. */
function tidied({ likelihood }, maximum) {
  const rounded = Object.fromEntries(Object.entries(maximum).map(([name, v]) => [name, +v.toPrecision(6)]));
  return likelihood.at(rounded) > likelihood.at(maximum) - 1e-4 ? rounded : maximum;
}

function logWords(height) {
  if (!Number.isFinite(height)) return height < 0 ? "−∞" : "∞";
  return d3.format(Math.abs(height) < 1e7 ? ".3f" : ".3e")(height);
}

/** e^height as text and a power of ten to raise after it, however far it is beyond a double. */
function fromLog(height) {
  if (!Number.isFinite(height)) return [height < 0 ? "0" : "∞", ""];
  if (height < -1e9) return ["almost 0", ""];
  const decades = height / Math.LN10;
  const exponent = Math.floor(decades + 2e-4); // 9.996 would print as 10.00
  if (exponent >= -3 && exponent < 3) return [Math.exp(height).toPrecision(3), ""];
  return [`${(10 ** (decades - exponent)).toFixed(2)} × 10`, d3.format("d")(exponent)];
}
