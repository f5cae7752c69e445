"""The NumPy interpreter of jaxprs gives XLA's values."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

jax = pytest.importorskip("jax")
pytest.importorskip("numpyro")
import jax.numpy as jnp  # noqa: E402
from jax import lax  # noqa: E402
from jax.scipy import special  # noqa: E402

from loomatch.models.numpyro.interpreter import convert_jaxpr, evaluate_function  # noqa: E402
from loomatch.models.numpyro.primitives import NUMPY_NAMES  # noqa: E402

pytestmark = pytest.mark.usefixtures("unoptimized_jax")

rng = np.random.default_rng(0)
MATRIX, TENSOR = rng.normal(size=(5, 3)), rng.normal(size=(3, 4, 2))
INDICES, OUT_OF_BOUNDS = np.array([2, 0, 2, -1]), np.array([1, 7, -9, 1])
UNARY_NAMES = [name for name in NUMPY_NAMES.split() if name not in ("add", "atan2", "pow")]
SPECIAL_NAMES = "bessel_i0e bessel_i1e digamma erf erf_inv erfc lgamma logistic rsqrt neg is_finite".split()  # noqa: SIM905


def convert_to_integers(x):
    return jnp.round(3 * x).astype(int)


# Each function takes a (3, 4) array, and returns a list of arrays.
FUNCTIONS = {
    "unary": lambda x: [getattr(lax, name)(x) for name in UNARY_NAMES + SPECIAL_NAMES],
    "binary": lambda x: [
        *(function(x, x[0, 1]) for function in (lax.atan2, lax.max, lax.min, lax.rem, lax.le, lax.ge, lax.lt, lax.gt)),
        *(abs(x) ** x[0], x**-2, x**3, lax.clamp(-0.5, x, x[0, 0]), ((x > 0) ^ (x < 1)) | ~(x > -1) & (x != x[0])),
    ],
    "integers": lambda x: [
        lax.div(convert_to_integers(x), 2),
        convert_to_integers(x) // -2,
        convert_to_integers(x) % 3,
    ],
    "identities": lambda x: [0 - x, 1 / x, x * 1 + 0, x[0] + np.zeros((2, 4)), jnp.log(jnp.exp(x)), jnp.ones(2)],
    "selections": lambda x: [jnp.where(each, x, x[0, 0]) for each in (x > 0, x < 99, x[0, 0] > 0, True, INDICES > 0)],
    "reductions": lambda x: [
        *(x.sum(), x.max(0), x.min(1), x.prod(1), (x > 0).all(0), (x > 0).any(1), special.logsumexp(x, 1)),
        *(x.cumsum(1), x.cumprod(0), lax.cumsum(x, 0, reverse=True)),
    ],
    "layouts": lambda x: [
        *(x.T.reshape(2, 6), x[::-1, 1::2], x[:, None] * jnp.arange(2)[:, None], *jnp.split(x, [1], 1), *x),
        *(jnp.stack([x[0], INDICES], 1), jnp.vstack([x, INDICES]), lax.pad(x, x[0, 0], [(1, 0, 0), (0, 2, 1)])),
    ],
    "products": lambda x: [
        *(MATRIX @ x, MATRIX @ x[:, 0], x.T @ MATRIX.T, x[0] @ x[1], x @ x.T, x[:, 1] @ MATRIX[0]),
        *(jnp.einsum("ij,ijk->ik", x, TENSOR), jnp.einsum("ijk,ij->k", TENSOR, x)),
    ],
    "gathers": lambda x: [
        *(x[INDICES], x[:, INDICES], x[INDICES, INDICES[::-1]], x[INDICES.reshape(2, 2), 1:3], x[OUT_OF_BOUNDS]),
        *(jnp.take(x, OUT_OF_BOUNDS, 1), x[convert_to_integers(x[0])], jnp.asarray(MATRIX)[convert_to_integers(x)]),
    ],
    "scatters": lambda x: [
        *(x.at[INDICES].add(x[0]), x.at[:, INDICES].add(1.0), x.at[OUT_OF_BOUNDS, 1].add(x[0])),
        *(x.at[OUT_OF_BOUNDS].add(x[0], mode="clip"), jnp.zeros(3).at[convert_to_integers(x[0])].add(1.0)),
    ],
    "gradient": lambda x: [jax.grad(lambda x: jax.nn.softplus(MATRIX @ x[:, INDICES] * x[1, 2]).sum())(x)],
    # These arrays are large enough to be overwritten, but have a view, a later use or a smaller shape than the result.
    "reuse": lambda x: [
        *((large := x[0, 0] * np.arange(2000.0)).reshape(2, -1), large + 1),
        (other := x[0, 1] * np.arange(2000.0)) * 2 + other,
        (x[0, 2] * np.arange(2000.0)[None]) * MATRIX[:, :1],
    ],
}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_program_matches_xla(name):
    points = np.random.default_rng(1).normal(size=(3, 3, 4))
    with jax.enable_x64(True), np.errstate(all="ignore"):
        program = convert_jaxpr(jax.make_jaxpr(FUNCTIONS[name])(points[0]))
        all_expected = jax.device_get(jax.jit(jax.vmap(FUNCTIONS[name]))(points))
        for row_count in (3, 1):
            for index, (actual, expected) in enumerate(zip(program(points[:row_count]), all_expected, strict=True)):
                actual = np.broadcast_to(actual, (row_count, *actual.shape[1:]))
                assert_allclose(actual, expected[:row_count], rtol=1e-11, strict=True, err_msg=f"output {index}")


def test_unimplemented_primitive_falls_back_to_xla_only_if_used():
    def compute_sorted(x):
        return {"sorted": jnp.sort(x)}

    x = np.array([3.0, 1.0, 2.0], np.float32)
    assert convert_jaxpr(jax.make_jaxpr(compute_sorted)(x)) is None
    assert convert_jaxpr(jax.make_jaxpr(lambda x: (compute_sorted(x), 2 * x)[1])(x)) is not None
    assert_allclose(evaluate_function(compute_sorted, [x])[0]["sorted"], [1, 2, 3])
