/** The special functions that JavaScript's Math lacks, to about 13 digits. */

const SERIES_START = 15; // the asymptotic series below are exact in doubles from here up

export function lgamma(x) {
  if (x <= 0) {
    if (Number.isInteger(x)) return Infinity;
    return Math.log(Math.PI / Math.abs(Math.sin(Math.PI * x))) - lgamma(1 - x);
  }
  if (x === Infinity) return x;
  let product = 1;
  for (; x < SERIES_START; x++) product *= x;
  const r = 1 / (x * x);
  const series = (1 / 12 - r * (1 / 360 - r * (1 / 1260 - r * (1 / 1680 - r / 1188)))) / x;
  return (x - 0.5) * Math.log(x) - x + Math.log(2 * Math.PI) / 2 + series - Math.log(product);
}

export function gamma(x) {
  if (x < 0 && Number.isInteger(x)) return NaN;
  return (x < 0 && Math.floor(x) % 2 ? -1 : 1) * Math.exp(lgamma(x));
}

export function digamma(x) {
  if (x < 0) return Number.isInteger(x) ? NaN : digamma(1 - x) - Math.PI / Math.tan(Math.PI * x);
  let shift = 0;
  for (; x < SERIES_START; x++) shift += 1 / x;
  const r = 1 / (x * x);
  const series = r * (1 / 12 - r * (1 / 120 - r * (1 / 252 - r * (1 / 240 - r / 132))));
  return Math.log(x) - 1 / (2 * x) - series - shift;
}

export function choose(total, chosen) {
  if (total < 0 && Number.isInteger(total)) return NaN;
  const parts = [total + 1, chosen + 1, total - chosen + 1];
  const sign = parts.reduce((s, x) => (x < 0 && Math.floor(x) % 2 ? -s : s), 1);
  return sign * Math.exp(lgamma(parts[0]) - lgamma(parts[1]) - lgamma(parts[2]));
}

export function erf(x) {
  if (Math.abs(x) > 2) return Math.sign(x) * (1 - upperTail(Math.abs(x)));
  let sum = 0;
  for (let k = 1, term = x; k < 80; k += 2, term *= (2 * x * x) / k) sum += term;
  return (2 / Math.sqrt(Math.PI)) * Math.exp(-x * x) * sum;
}

export function normalCdf(z) {
  const x = z / Math.SQRT2;
  return x < -2 ? upperTail(-x) / 2 : (1 + erf(x)) / 2;
}

/** 1 - erf(x) for x above 2, by its continued fraction, so that a far tail keeps its digits. */
function upperTail(x) {
  let fraction = x;
  for (let k = 80; k > 0; k--) fraction = x + k / 2 / fraction;
  return Math.exp(-x * x) / (Math.sqrt(Math.PI) * fraction);
}
