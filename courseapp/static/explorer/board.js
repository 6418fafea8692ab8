/** The likelihood explorer: its plots and controls, all driven by one state. */

import { likelihoodBars } from "./bars.js";
import { startingPoint, wireControls } from "./controls.js";
import { densityPlot } from "./density.js";
import { dosePlot } from "./doses.js";
import { landscapePlot } from "./landscape.js";
import { Likelihood } from "./likelihood.js";
import { State } from "./state.js";
import { termsPlot } from "./terms.js";

// Submitting replaces the element. The trail and the best point so far should outlive it.
const statesByPicture = new Map();

export function mount(element, picture) {
  const key = JSON.stringify(picture);
  const isGraded = !picture.maximum;
  const state = statesByPicture.get(key) ?? new State(new Likelihood(picture), picture.sliders);
  if (isGraded) statesByPicture.set(key, state);
  state.showIn([]);
  state.moveTo(startingPoint(element, picture.sliders));

  const canMove = element.dataset.disabled !== "true";
  const showControls = wireControls(element, state);
  const [plots, asides] = [".plots", ".asides"].map((selector) => element.querySelector(selector));
  return () => {
    plots.replaceChildren();
    asides.replaceChildren();
    const dataPlot = state.likelihood.design.length ? dosePlot : densityPlot;
    state.showIn([
      showControls,
      dataPlot(plots, state, canMove),
      likelihoodBars(plots, state, picture.maximum, canMove),
      ...termsAndLandscape(asides, state, picture.maximum, canMove),
    ]);
  };
}

/** Both cells exist before either plot measures its own. */
function termsAndLandscape(asides, state, maximum, canMove) {
  const [first, second] = [0, 1].map(() => asides.appendChild(document.createElement("div")));
  return [termsPlot(first, state), landscapePlot(second, state, maximum, canMove)];
}
