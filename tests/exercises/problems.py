"""Small exercises, written in a line or two."""

from exercises import Exercise
from exercises.parts.results import Attempt

REAL, POSITIVE = "(-inf, inf)", "(0, inf)"


def model(distribution, **parameters):
    spaces = ", ".join(f'{name} = "{space}"' for name, space in parameters.items())
    return f'[model]\ndistribution = "{distribution}"\nparameters = {{ {spaces} }}\n'


def data(*values):
    return f"[sample]\ndata = {list(values)}\n"


def drawn(size, decimals=2, **truth):
    values = ", ".join(f"{name} = {value}" for name, value in truth.items())
    return f"[sample]\nsize = {size}\ndecimals = {decimals}\ntruth = {{ {values} }}\n"


def part(ask, *lines):
    return "\n".join(["[[part]]", f'ask = "{ask}"', *lines, ""])


def text(*tables, statement=""):
    return f"title = 'T'\nstatement = '{statement}'\n" + "".join(tables)


def pose(*tables, seed=0, statement=""):
    exercise = Exercise.parse(text(*tables, statement=statement))
    return exercise.pose(exercise.draw(seed))


def grade(problem, part_id, value, earlier=()):
    return problem.grade(part_id, {"value": value}, earlier)


def verdict(problem, part_id, value):
    return grade(problem, part_id, value).verdict


def attempt(problem, part_id, value, hints_taken=0):
    return Attempt(part_id, {"value": value}, grade(problem, part_id, value).credit, hints_taken)


BERNOULLI = model("Bernoulli(p=theta)", theta="[0, 1]")
EXPONENTIAL = model("Exponential(rate=theta)", theta=POSITIVE)
NORMAL = model("Normal(mean=mu, sd=sigma)", mu=REAL, sigma=POSITIVE)
UNIFORM = model("Uniform(low=0, high=theta)", theta=POSITIVE)
POWER_LAW = f"""[model]
density = "theta * x^(theta - 1)"
support = "(0, 1)"
parameters = {{ theta = "{POSITIVE}" }}
"""
