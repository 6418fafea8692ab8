/** A slider, two nudge buttons and a box for each parameter. The box is what a form submits. */

function controlOf(element, { name }) {
  const control = element.querySelector(`[data-parameter="${name}"]`);
  const [range, box] = control.querySelectorAll("input");
  return { range, box, nudges: control.querySelectorAll(".nudge") };
}

/** The number in a box, if it is a plain one within the slider's range. */
function typedValue(box, { low, high }) {
  const [top, bottom = "1", extra] = box.value.replace(/[−–]/g, "-").replaceAll(",", ".").split("/");
  const value = top.trim() && extra === undefined ? Number(top) / Number(bottom) : NaN;
  return value >= low && value <= high ? value : null;
}

export function startingPoint(element, sliders) {
  const start = (slider) => typedValue(controlOf(element, slider).box, slider) ?? slider.start;
  return Object.fromEntries(sliders.map((slider) => [slider.name, start(slider)]));
}

export function wireControls(element, state) {
  const shows = state.sliders.map((slider) => wire(controlOf(element, slider), slider, state));
  return () => shows.forEach((show) => show());
}

function wire({ range, box, nudges }, slider, state) {
  const { name, low, high, step } = slider;
  const value = () => state.current.point[name];
  let shown = value();
  Object.assign(range, { min: low, max: high, step });
  range.addEventListener("input", () => state.slideTo({ [name]: range.valueAsNumber }));
  for (const nudge of nudges) {
    nudge.addEventListener("click", () => state.slideTo({ [name]: value() + step * nudge.dataset.steps }));
  }
  box.title = `From ${low} to ${high}`;
  box.addEventListener("input", () => {
    const typed = typedValue(box, slider);
    box.ariaInvalid = typed === null;
    if (typed !== null) state.moveTo({ ...state.current.point, [name]: (shown = typed) });
  });
  box.addEventListener("keydown", (event) => {
    const steps = { ArrowUp: 1, ArrowDown: -1, Enter: 0 }[event.key];
    if (steps === undefined) return;
    event.preventDefault(); // Enter means "show me this value", and must not spend an attempt
    if (steps) state.slideTo({ [name]: value() + step * steps });
  });
  return () => {
    range.value = value();
    range.ariaValueText = `${value()}, log-likelihood ${state.current.height.toFixed(3)}`;
    if (value() === shown) return; // what was typed stays as it was typed
    box.value = shown = value();
    box.ariaInvalid = false;
    box.form?.dispatchEvent(new Event("input", { bubbles: true })); // so that the draft is saved
  };
}
