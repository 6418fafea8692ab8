/** Evaluates the server's expression trees, by the server's conventions. */

import { choose, digamma, erf, gamma, lgamma, normalCdf } from "./special.js";

const defined = (rule) => (a, b) => (Number.isNaN(a) || Number.isNaN(b) ? NaN : Number(rule(a, b)));
const truth = (a) => Math.abs(Math.sign(a));
const CONDITIONS = {
  lt: defined((a, b) => a < b),
  le: defined((a, b) => a <= b),
  gt: defined((a, b) => a > b),
  ge: defined((a, b) => a >= b),
  eq: defined((a, b) => a === b),
  ne: defined((a, b) => a !== b),
  and: defined((a, b) => a !== 0 && b !== 0),
  or: defined((a, b) => a !== 0 || b !== 0),
  not: (a) => 1 - truth(a),
  ind: truth,
};
const { log, exp, sqrt, abs, sin, cos, tan, atan, floor, ceil, sign, max, min } = Math;

export const FUNCTIONS = {
  ...CONDITIONS,
  ...{ log, exp, sqrt, abs, sin, cos, tan, atan, floor, ceil, sign, max, min },
  ...{ gamma, lgamma, digamma, choose, erf, Phi: normalCdf },
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  mul: defined((a, b) => (a === 0 || b === 0 ? 0 : a * b)), // so that 0 log 0 is 0
  div: (a, b) => a / b,
  pow: defined((a, b) => (a === 1 ? 1 : a ** b)),
  neg: (a) => 0 - a,
  factorial: (a) => gamma(a + 1),
  where: (condition, a, b) => (Number.isNaN(condition) ? NaN : condition ? a : b),
  undefined: () => NaN,
  inf: () => Infinity,
};

/** A function from an object of named values to the tree's value. */
export function compile(tree) {
  if (typeof tree === "number") return () => tree;
  if (typeof tree === "string") return (values) => values[tree];
  const [name, ...operands] = tree;
  const apply = FUNCTIONS[name];
  const [a, b, c] = operands.map(compile);
  if (name === "mul" && operands.some(isGate)) {
    const gates = operands.filter(isGate).map(compile);
    return (values) => (gates.some((gate) => gate(values) === 0) ? 0 : apply(a(values), b(values)));
  }
  if (c) return (values) => apply(a(values), b(values), c(values));
  if (b) return (values) => apply(a(values), b(values));
  return a ? (values) => apply(a(values)) : apply;
}

/** Whether a factor holds an indicator, which at 0 silences even an undefined product. */
function isGate(tree) {
  if (!Array.isArray(tree)) return false;
  if (tree[0] === "mul") return isGate(tree[1]) || isGate(tree[2]);
  return tree[0] === "div" ? isGate(tree[1]) : tree[0] in CONDITIONS;
}
