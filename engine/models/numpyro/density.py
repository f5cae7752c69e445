"""The log density of a NumPyro model, on the unconstrained scale of its samplers, in float64."""

import contextlib
import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax.interpreters.partial_eval import dce_jaxpr
from numpyro import handlers
from numpyro.distributions.transforms import biject_to
from numpyro.infer.util import potential_energy

from ...arrays import Floats, Ints
from ..batched import Kernel, build_entry_kernel, compute_row_chunk_size, unflatten_points
from ..program import Program
from ..terms import JointDensity
from .distributions import build_dependent_outcome, compute_site_terms, sample_site
from .graph import push_down_index
from .interpreter import convert_jaxpr
from .precision import use_precision
from .prediction import select_term
from .sites import inspect_sites, trace_model
from .snapshot import create_snapshot

# A jaxpr has fixed shapes, so columns are padded to a power of this base, and for XLA, rows to the chunk size.
COLUMN_BASE = 16
MAX_CHUNK_SIZE = 1000
# XLA evaluates a density or gradient up to 3 times as fast as NumPy, and compiles each for about 0.4 s. Refinement
# evaluates enough rows to offset that from about this many observations.
MIN_XLA_OBSERVATION_COUNT = 400


class NumPyroDensity(JointDensity):
    """A snapshot of a model and its arguments."""

    def __init__(self, model: Any, arguments: Any, posterior: Mapping[str, Any]) -> None:
        super().__init__()
        with use_precision(is_float64=True):
            self._load_snapshot = create_snapshot(model, arguments)
            self.latent, self.observed, self.value_names = inspect_sites(self._load_model(), posterior)
        self._sizes = [int(site.is_free.sum()) for site in self.latent.values()]
        self.is_location = np.repeat([site.is_location for site in self.latent.values()], self._sizes)
        self.discrete_bounds = {name: site.bounds for name, site in self.latent.items() if site.bounds is not None}
        self.parameter_sizes = self._sizes[: len(self.latent) - len(self.discrete_bounds)]
        self.parameter_names = list(self.latent)[: len(self.parameter_sizes)]
        self.dependent_names = {name for name, site in self.observed.items() if site.is_dependent}
        self._is_large = sum(site.data.size for site in self.observed.values()) >= MIN_XLA_OBSERVATION_COUNT

    def build_once[T](self, key: object, build: Callable[[], T]) -> T:
        return super().build_once(key, use_precision(is_float64=True)(build))

    def _load_model(self) -> Callable[[], object]:
        model, arguments = self._load_snapshot()
        args, kwargs = jax.tree.map(_cast_to_64_bits, arguments)
        return lambda: handlers.seed(model, 0)(*args, **kwargs)

    def _cast_discrete_values(self, values: dict[str, Any]) -> dict[str, Any]:
        return {name: jnp.round(values[name]).astype(int) for name in self.discrete_bounds}

    def _unconstrain_draw(self, model: Any, draw: Any) -> Any:
        arrays = unflatten_points(draw, [site.shape for site in self.latent.values()])
        values = dict(zip(self.latent, arrays, strict=True))
        trace = trace_model(model, values | self._cast_discrete_values(values))
        for name in self.latent.keys() - self.discrete_bounds.keys():
            values[name] = biject_to(trace[name]["fn"].support).inv(values[name])
        return jnp.concatenate([values[name].ravel()[site.is_free.ravel()] for name, site in self.latent.items()])

    def _compute_total(self, model: Any, point: Any) -> Any:
        values, arrays = {}, unflatten_points(point, [(size,) for size in self._sizes])
        for (name, (_, is_free, *_)), array in zip(self.latent.items(), arrays, strict=True):
            full_array = array if is_free.all() else jnp.zeros(is_free.shape).at[is_free].set(array)
            values[name] = full_array.reshape(is_free.shape)
        discrete = self._cast_discrete_values(values)
        continuous = {name: value for name, value in values.items() if name not in discrete}
        return -potential_energy(handlers.substitute(model, discrete), (), {}, continuous)

    def _trace_sites(self, model: Any, point: Any) -> dict[str, Any]:
        """Return the sites, including the factors that contain the log Jacobians."""
        traced = handlers.trace(model)
        self._compute_total(traced, point)
        return dict(traced.trace)

    def _compute_log_lik(self, model: Any, point: Any, name: str) -> Any:
        site = self._trace_sites(model, point)[name]
        if name in self.dependent_names:
            return build_dependent_outcome(site).compute_element_log_lik().reshape(site["value"].shape)
        return compute_site_terms(site)

    def _compute_weighted_terms(self, model: Any, row: Any) -> Any:
        shapes = self.get_term_shapes()
        point, *all_weights = unflatten_points(row, [self.is_location.shape, *shapes.values()])
        sites, weighted = self._trace_sites(model, point), []
        for name, weights in zip(shapes, all_weights, strict=True):
            terms = compute_site_terms(sites[name])
            if name in self.dependent_names:
                weighted.append(build_dependent_outcome(sites[name]).compute_weighted_terms(terms, weights.ravel()))
            else:
                weighted.append(jnp.where(weights > 0, weights * terms, 0).ravel())
        return jnp.concatenate(weighted)

    def get_term_shapes(self) -> dict[str, tuple[int, ...]]:
        def compute_terms(model: Any, point: Any) -> dict[str, Any]:
            sites = self._trace_sites(model, point)
            return {name: compute_site_terms(site) for name, site in sites.items() if site["type"] == "sample"}

        def infer_shapes() -> dict[str, tuple[int, ...]]:
            terms = jax.eval_shape(partial(compute_terms, self._load_model()), np.zeros(self.is_location.size))
            shapes = {name: values.shape for name, values in terms.items()}
            return shapes | {name: self.observed[name].term_shape for name in self.dependent_names}

        return self.build_once("term shapes", infer_shapes)

    def compute_float32_total(self, points: Floats) -> Floats:
        with use_precision(is_float64=False):
            return np.asarray(jax.jit(jax.vmap(partial(self._compute_total, self._load_model())))(points), float)

    def compile_transform(self) -> Kernel:
        input_size = sum(math.prod(site.shape) for site in self.latent.values())
        return self._compile_kernel("transform", self._unconstrain_draw, input_size=input_size)

    def compile_total(self) -> Kernel:
        return self._compile_kernel("total", self._compute_total, use_xla=self._is_large)

    def compile_total_gradient(self) -> Kernel | None:
        return self._compile_gradient("total gradient", self._compute_total, self.is_location.size)

    def compile_terms(self) -> Kernel:
        input_size = self.is_location.size + self.term_count
        return self._compile_kernel(
            "terms", self._compute_weighted_terms, input_size=input_size, use_xla=self._is_large
        )

    def compile_terms_gradient(self) -> Kernel | None:
        input_size = self.is_location.size + self.term_count
        return self._compile_gradient("terms gradient", self._compute_weighted_terms, input_size)

    def _compile_gradient(self, key: str, function: Callable[..., Any], input_size: int) -> Kernel | None:
        def compute_gradient(differentiate: Any, model: Any, row: Any) -> Any:
            continuous, constants = jnp.split(row, [sum(self.parameter_sizes)])
            return differentiate(lambda point: function(model, jnp.concatenate([point, constants])).sum())(continuous)

        def select_mode() -> Kernel | None:
            # A `while_loop` supports only forward mode, and a callback supports neither mode.
            for differentiate in (jax.grad, jax.jacfwd):
                with contextlib.suppress(ValueError, NotImplementedError):
                    gradient = partial(compute_gradient, differentiate)
                    return self._compile_kernel(
                        (key, differentiate), gradient, input_size=input_size, use_xla=self._is_large
                    )
            return None

        return self.build_once(key, select_mode)

    def compile_stored_log_lik(self, name: str) -> Kernel:
        def compute_log_lik(model: Any, point: Any) -> Any:
            site = self._trace_sites(model, point)[name]
            return jnp.ravel(site["fn"].log_prob(site["value"]))

        return self._compile_kernel(("stored", name), compute_log_lik)

    def compile_log_lik(self, name: str, indices: Ints) -> Kernel:
        shape, compute_terms = self.observed[name].term_shape, partial(self._compute_log_lik, name=name)

        def compute_slices(model: Any, point: Any, index: Any) -> Any:
            return push_down_index(jax.make_jaxpr(partial(compute_terms, model))(point), point, index)

        def build_slice_kernel(index: Ints) -> Kernel:
            padded_size = COLUMN_BASE ** math.ceil(math.log(len(index), COLUMN_BASE))
            if 2 * padded_size > shape[0] or name in self.dependent_names:
                return self._compile_kernel(("log_lik", name), compute_terms).select_columns(index)
            kernel = self._compile_kernel((name, padded_size), compute_slices, np.resize(index, padded_size))
            return kernel.select_columns(slice(len(index)))

        return build_entry_kernel(build_slice_kernel, shape, indices)

    def compile_value(self, name: str, point: Floats) -> tuple[Kernel, tuple[int, ...]]:
        def compute_value(model: Any, point: Any) -> Any:
            return jnp.asarray(self._trace_sites(model, point)[name]["value"])

        kernel = self._compile_kernel(("value", name), compute_value)
        return kernel, kernel.function(point[None]).shape[1:]

    def compile_elliptical_parameters(self, name: str) -> Kernel:
        return self._compile_kernel(
            ("elliptical", name),
            lambda model, point: build_dependent_outcome(self._trace_sites(model, point)[name]).flatten_parameters(),
        )

    def compile_sampler(self, name: str, indices: Ints, rng: np.random.Generator) -> Kernel:
        def sample_terms(model: Any, row: Any) -> Any:
            draw = sample_site(self._trace_sites(model, row[:-1])[name], jax.random.key(row[-1].astype(int)))
            return draw.reshape(math.prod(self.observed[name].term_shape), -1)

        def sample_term(model: Any, row: Any, index: Any) -> Any:
            site = select_term(self._trace_sites(model, row[:-1])[name], self.observed[name].term_shape, index[0])
            if site is None:
                return sample_terms(model, row)[index]
            return sample_site(site, jax.random.key(row[-1].astype(int))).reshape(1, 1)

        def append_seeds(points: Floats) -> Floats:
            return np.column_stack([points, rng.integers(2**53, size=len(points))])

        input_size = self.is_location.size + 1
        if len(indices) == 1:
            kernel = self._compile_kernel(("term sampler", name), sample_term, indices, input_size=input_size)
            return kernel.map_input(append_seeds)
        kernel = self._compile_kernel(("sampler", name), sample_terms, input_size=input_size)
        return kernel.map_input(append_seeds).select_columns(indices)

    def _compile_kernel(
        self, key: object, function: Callable[..., Any], *shared: Any, input_size: int = 0, use_xla: bool = False
    ) -> Kernel:
        """Vectorize `function(model, point, *shared)` over points, with XLA if `use_xla` or if NumPy cannot run it."""
        input_size = input_size or self.is_location.size

        def compile_function() -> tuple[Callable[..., Floats], int]:
            jitted = jax.jit(partial(function, self._load_model()))
            if not use_xla and (program := convert_jaxpr(jitted.trace(np.zeros(input_size), *shared).jaxpr)):
                return _wrap_program(program, input_size, shared)
            return _compile_with_xla(jitted, input_size, shared)

        compiled, chunk_size = self.build_once(key, compile_function)
        return Kernel(lambda points: compiled(points, *shared), chunk_size)


def _wrap_program(program: Program, input_size: int, shared: Sequence[Any]) -> tuple[Callable[..., Floats], int]:
    @np.errstate(all="ignore")
    def call_program(points: Floats, *shared: Any) -> Floats:
        (values,) = program(points, *(array[None] for array in shared))
        return np.asarray(values) if len(values) == len(points) else np.repeat(values, len(points), axis=0)

    row_size = program.measure_row_size(lambda count: [np.zeros((count, input_size)), *(each[None] for each in shared)])
    return call_program, compute_row_chunk_size(row_size)


def _compile_with_xla(jitted: Any, input_size: int, shared: Sequence[Any]) -> tuple[Callable[..., Floats], int]:
    jaxpr, _ = dce_jaxpr(jitted.trace(np.zeros(input_size), *shared).jaxpr.jaxpr, [True])
    sizes = [getattr(output.aval, "size", 0) for equation in jaxpr.eqns for output in equation.outvars]
    chunk_size = min(compute_row_chunk_size(max([input_size, *sizes])), MAX_CHUNK_SIZE)
    batched = jax.jit(jax.vmap(jitted, in_axes=(0, *[None] * len(shared))))
    compiled = batched.lower(np.zeros((chunk_size, input_size)), *shared).compile()

    def call_padded(points: Floats, *shared: Any) -> Floats:
        padded = points if len(points) == chunk_size else np.resize(points, (chunk_size, input_size))
        with jax.enable_x64(True):  # thread-local
            return np.asarray(compiled(padded, *shared))[: len(points)]

    return call_padded, chunk_size


def _cast_to_64_bits(value: Any) -> Any:
    """Arithmetic among 32-bit arguments would otherwise remain in 32 bits."""
    if isinstance(value, np.ndarray | jax.Array) and value.dtype in (np.float32, np.int32):
        array = np.asarray(value, float if value.dtype == np.float32 else np.int64)
        return jax.device_put(array) if isinstance(value, jax.Array) else array
    return value
