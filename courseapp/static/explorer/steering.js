/** Dragging a curve, for any model: the parameters move so that its shape follows the pointer. */

const NUDGE = 0.01; // of a slider's range
const DAMPING = 400; // in squared pixels; it keeps a parameter that does little from being flung

/** `handle(point)` is the place on screen, [x, y], that is being held. */
export function steer(state, handle, [startX, startY]) {
  const point = { ...state.current.point };
  let last = [startX, startY];
  return ([x, y]) => {
    const effects = state.sliders.map((slider) => effect(handle, point, slider));
    const shares = leastSquares(effects, [x - last[0], y - last[1]]);
    state.sliders.forEach(({ name, low, high }, i) => {
      point[name] = Math.min(Math.max(point[name] + (shares[i] || 0) * (high - low), low), high);
    });
    last = [x, y];
    state.slideTo(point);
  };
}

/** How far the handle would move if the slider went from end to end at its present rate. */
function effect(handle, point, { name, low, high }) {
  const ends = [-1, 1].map((side) => Math.min(Math.max(point[name] + side * NUDGE * (high - low), low), high));
  const [before, after] = ends.map((value) => handle({ ...point, [name]: value }));
  return after.map((place, axis) => ((place - before[axis]) * (high - low)) / (ends[1] - ends[0]) || 0);
}

function leastSquares([u, v = [0, 0]], wanted) {
  const dot = (a, b) => a[0] * b[0] + a[1] * b[1];
  const [uu, uv, vv] = [dot(u, u) + DAMPING, dot(u, v), dot(v, v) + DAMPING];
  const [uw, vw] = [dot(u, wanted), dot(v, wanted)];
  return [vv * uw - uv * vw, uu * vw - uv * uw].map((value) => value / (uu * vv - uv * uv));
}
