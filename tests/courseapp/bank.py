"""Small exercises, one for each thing that the pages must handle."""

FIRST_HINT = "Share one between two."
SECOND_HINT = "It lies between 0.4 and 0.6."

WAITING_TIMES = """
title = "Waiting times"
statement = "The times @{sample} are exponential."

[model]
distribution = "Exponential(rate=theta)"
parameters = { theta = "(0, inf)" }

[sample]
size = 12
truth = { theta = { between = [0.02, 0.05] } }
"""

EXERCISES = {
    "half": f"""
title = "A fair coin"
statement = "A fair coin is tossed."

[[part]]
ask = "number"
prompt = "What is the chance of heads?"
key = "1/2"
hints = [{{ text = "{FIRST_HINT}", cost = 0.25 }}, {{ text = "{SECOND_HINT}", cost = 0.25 }}]
""",
    "waiting-times": f"""{WAITING_TIMES}
[[part]]
ask = "estimator"
key = "1/xbar"

[[part]]
ask = "estimate"
""",
    "by-hand": f"""{WAITING_TIMES}
[[part]]
ask = "maximize"
""",
    "primes": """
title = "Primes"
statement = "Three numbers."

[[part]]
ask = "choice"
prompt = "Which are prime?"
multiple = true
options = [{ text = "2", correct = true }, { text = "3", correct = true }, { text = "4" }]
""",
    "square": """
title = "A squared mean"
statement = "The mean is the square of the parameter."

[model]
distribution = "Normal(mean=theta^2, sd=1)"
parameters = { theta = "(-inf, inf)" }
identifiable = false
why = "The sign is lost."

[[part]]
ask = "identifiable"
""",
}
