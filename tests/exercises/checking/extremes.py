"""Answers at and past every limit. benchmarks/checking.py times them."""

HUGE = ["9^9^9^9", "9^9^9", "10^9", "1e999999999", "1e-999999999", "10^400 + 0.5", "-999.5", "0.3"]
FUNCTIONS = [
    "exp",
    "log",
    "sin",
    "tan",
    "atan",
    "floor",
    "factorial",
    "gamma",
    "lgamma",
    "digamma",
    "Phi",
    "erf",
    "sqrt",
]

EXTREMES = [
    *HUGE,
    *(f"{function}({sign}({value}))" for function in FUNCTIONS for value in HUGE for sign in "+-"),
    *(f"({a})^({b}) + choose({a}, {b})" for a in HUGE for b in HUGE),
    *(f"{function}(" * 19 + "0.7" + ")" * 19 for function in FUNCTIONS),
    *("+".join(f"{function}({k}.37)" for k in range(90)) for function in FUNCTIONS),
    *("+".join([f"sum({function}(x*theta))"] * 40) for function in FUNCTIONS),
    *(f"sum(sum({function}({function}(x_i*x_j))))" for function in FUNCTIONS),
    *(f"xbar + floor(n/100)*sum(sum({function}(x_i*x_j)))" for function in FUNCTIONS),
    *("+".join(f"{function}(theta*{k}.37)" for k in range(60)) for function in FUNCTIONS),
    *(unit * count for unit in ("(", "-", "2^", "√", "sum ", "log ", "|") for count in (200, 5000)),
    *(unit * 190 + "x" for unit in ("-", "not ", "2^", "√", "sum ", "sum x ", "log ", r"\bar ")),
    *(unit * 190 + "1" for unit in ("1<", "1 if 1<2 else ", r"\frac1", "theta*", "theta ", "1+")),
    *("3" + unit * 390 for unit in ("!", "%", "²", ",333", " theta")),
    *(unit * (2000 // len(unit)) for unit in ("the ", "=->", "1 over ", "sample mean ", ".111")),
    *(
        unit * (2000 // len(unit))
        for unit in (" ", "\\", "terms not ", " (the ", ",x=0,1,1", "f(x)=")
    ),
    "a where a=" + "+".join("b" * 90) + ", b=" + "+".join("c" * 90) + ", c=" + "+".join("1" * 90),
    "1" + ", theta>0" * 190,
    "(" * 300 + "1" + ")" * 300,
    "var(x*" * 5 + "x" + ")" * 5,
    "(0<" * 19 + "1" + "<2)" * 19,
    "dnorm(" * 19 + "1" + ")" * 19,
    "sum(sum(sum(x_i*x_j*x_k)))",
    "sum(sum(x_i*x_j*j, j=1..n*n*n), i=1..2*n)",
    "sum(sum(" + "*".join(["e^(x_i*x_j*999)"] * 6) + "))",
    "sum(i, i=1..10^9)",
    "x_{9^9^9}",
    "theta" * 399,
    "9" * 2000,
    "log_" + "9" * 1900 + "(2)",
    "\ufdfa" * 2000,
    "x" + "\u0304" * 700,
    r"\text" * 390,
    r"\\aa" * 390,
    "x" * 10**6,
]
