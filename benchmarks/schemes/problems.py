"""Simulated models for the cost benchmark, each in Stan, PyMC and NumPyro, with a mask for ArviZ's refits."""

import numpy as np

RNG = np.random.default_rng(1)
GROUP_COUNT, GROUP_SIZE, SERIES_LENGTH = 25, 6, 65


def simulate_counts():
    design = RNG.normal(size=(200, 3))
    return {"N": 200, "X": design, "y": RNG.poisson(np.exp(1 + design @ [0.5, -0.3, 0.2] + RNG.normal(0, 0.6, 200)))}


def simulate_slopes():
    group, x = np.repeat(np.arange(GROUP_COUNT), GROUP_SIZE), np.tile(np.linspace(-1, 1, GROUP_SIZE), GROUP_COUNT)
    a, b = RNG.normal([[1], [0.5]], [[1], [0.7]], (2, GROUP_COUNT))
    return {"N": len(x), "J": GROUP_COUNT, "g": group + 1, "x": x, "y": RNG.normal(a[group] + b[group] * x, 0.5)}


def simulate_lags():
    y = np.zeros(SERIES_LENGTH + 2)
    for time in range(2, len(y)):
        y[time] = 0.3 + 0.8 * y[time - 1] - 0.2 * y[time - 2] + RNG.normal()
    return {"N": SERIES_LENGTH, "X": np.column_stack([y[1:-1], y[:-2]]), "y": y[2:]}


def simulate_states():
    return {"N": SERIES_LENGTH, "y": RNG.normal(RNG.normal(0, 0.4, SERIES_LENGTH).cumsum(), 0.6)}


DATA = {"counts": simulate_counts(), "slopes": simulate_slopes(), "lags": simulate_lags(), "states": simulate_states()}
DATA["centred"] = DATA["states"]

# Each program has its data, parameters, priors, mean and likelihood.
STAN_PARTS = {
    "counts": (
        "matrix[N, 3] X; array[N] int y;",
        "real a; vector[3] b;",
        "a ~ normal(0, 2); b ~ normal(0, 1);",
        "a + X * b",
        "poisson_log_lpmf(y[{0}] | mu[{0}])",
    ),
    "slopes": (
        "int J; array[N] int g; vector[N] x, y;",
        "vector[2] m; vector<lower=0>[2] tau; real<lower=0> s; vector[J] u, v;",
        "m ~ normal(0, 2); tau ~ normal(0, 1); s ~ normal(0, 1); u ~ normal(0, 1); v ~ normal(0, 1);",
        "m[1] + tau[1] * u[g] + (m[2] + tau[2] * v[g]) .* x",
        "normal_lpdf(y[{0}] | mu[{0}], s)",
    ),
    "lags": (
        "matrix[N, 2] X; vector[N] y;",
        "real a; vector[2] b; real<lower=0> s;",
        "a ~ normal(0, 2); b ~ normal(0, 1); s ~ normal(0, 1);",
        "a + X * b",
        "normal_lpdf(y[{0}] | mu[{0}], s)",
    ),
    "states": (
        "vector[N] y;",
        "real a; vector[N] u; real<lower=0> tau, s;",
        "a ~ normal(0, 2); u ~ normal(0, 1); tau ~ lognormal(-1, 0.5); s ~ lognormal(-0.5, 0.5);",
        "a + tau * cumulative_sum(u)",
        "normal_lpdf(y[{0}] | mu[{0}], s)",
    ),
    "centred": (
        "vector[N] y;",
        "vector[N] x; real<lower=0> tau, s;",
        "x[1] ~ normal(0, 2); x[2:N] ~ normal(x[1:N - 1], tau); tau ~ lognormal(-1, 0.5); s ~ lognormal(-0.5, 0.5);",
        "x",
        "normal_lpdf(y[{0}] | mu[{0}], s)",
    ),
}


def build_stan_program(name, *, is_masked):
    """The masked program fits the observations `kept`, and stores every log likelihood."""
    data, parameters, priors, mean, term = STAN_PARTS[name]
    likelihood = term.format("kept") if is_masked else term.replace("[{0}]", "")
    log_lik = f"vector[N] log_lik; {{ vector[N] mu = {mean}; for (n in 1:N) log_lik[n] = {term.format('n')}; }}"
    return f"""
        data {{ int N; {data} {"int M; array[M] int kept;" * is_masked} }}
        parameters {{ {parameters} }}
        model {{ vector[N] mu = {mean}; {priors} target += {likelihood}; }}
        generated quantities {{ {log_lik * is_masked} }}
    """


def compute_parameters(name, define_variable, xp):
    """Return the mean and noise scale. `define_variable(name, family, location, scale, shape)` adds a parameter."""
    data = DATA[name]
    if name == "slopes":
        m, tau = define_variable("m", "Normal", 0, 2, (2,)), define_variable("tau", "HalfNormal", None, 1, (2,))
        u, v = (define_variable(effect, "Normal", 0, 1, (GROUP_COUNT,))[data["g"] - 1] for effect in "uv")
        return m[0] + tau[0] * u + (m[1] + tau[1] * v) * data["x"], define_variable("s", "HalfNormal", None, 1, ())
    a = define_variable("a", "Normal", 0, 2, ())
    if name == "states":
        u, tau = (
            define_variable("u", "Normal", 0, 1, (SERIES_LENGTH,)),
            define_variable("tau", "LogNormal", -1, 0.5, ()),
        )
        return a + tau * xp.cumsum(u), define_variable("s", "LogNormal", -0.5, 0.5, ())
    mean = a + xp.dot(data["X"], define_variable("b", "Normal", 0, 1, data["X"].shape[1:]))
    return (xp.exp(mean), None) if name == "counts" else (mean, define_variable("s", "HalfNormal", None, 1, ()))
