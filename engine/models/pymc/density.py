"""The log density of a PyMC model, on the unconstrained scale of PyMC's samplers."""

import hashlib
import math
import pickle
import weakref
from typing import Any

import numpy as np
import pytensor
import pytensor.tensor as pt
from pytensor.graph import ancestors

from ...arrays import Floats, Ints
from ..batched import COMPILE_LOCK, Kernel, build_entry_kernel
from ..elliptical import EllipticalOutcome
from ..terms import JointDensity
from .backend import generate_function
from .distributions import build_dependent_outcome, get_discrete_bounds
from .generative import GenerativeGraph
from .graph import CANONICAL, STABILIZED, VectorizedGraph, freeze_graphs, is_data, push_down_index, simplify_graph
lazy from ..enumeration import build_marginalization_error

CHECK_REWRITE = "local_check_parameter_to_ninf_switch"

_densities: weakref.WeakKeyDictionary[Any, tuple[object, PyMCDensity]] = weakref.WeakKeyDictionary()


def get_density(model: Any) -> PyMCDensity:
    """Return the model's cached density, which is rebuilt if its variables or data have changed."""
    variables = [*model.basic_RVs, *model.potentials, *model.deterministics]
    data = filter(is_data, ancestors([*variables, *model.rvs_to_values.values()]))
    digest = hashlib.sha256(pickle.dumps([variable.get_value(borrow=True) for variable in data])).digest()
    state = (variables, list(model.rvs_to_transforms.values()), digest)
    with COMPILE_LOCK:
        if model not in _densities or _densities[model][0] != state:
            _densities[model] = state, PyMCDensity(model)
        return _densities[model][1]


class PyMCDensity(JointDensity):
    """A snapshot of a model's graphs and data."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        variables = [*model.free_RVs, *model.observed_RVs, *model.potentials]
        terms = dict(zip(variables, model.logp(variables, sum=False), strict=True))
        continuous = [rv for rv in model.free_RVs if rv.dtype.startswith("float")]
        discrete = _select_discrete(model, terms, [rv for rv in model.free_RVs if rv not in continuous])
        shapes = {name: tuple(map(int, shape)) for name, shape in model.eval_rv_shapes().items()}
        transforms = {rv: model.rvs_to_transforms[rv] for rv in [*continuous, *discrete]}
        values = [model.rvs_to_values[rv] for rv in transforms]

        self.parameter_shapes = {rv.name: shapes[rv.name] for rv in transforms}
        sizes = [math.prod(shapes[value.name]) for value in values]
        self.parameter_sizes = sizes[: len(continuous)]
        self.is_location = np.repeat([transform is None for transform in transforms.values()], sizes)

        outcomes = {rv: model.rvs_to_values[rv] for rv in model.observed_RVs}
        self._constrained, replacements = _create_inputs(list(transforms), shapes)
        self._unconstrained = freeze_graphs(
            [transform.forward(rv, *rv.owner.inputs) if transform else rv for rv, transform in transforms.items()],
            replacements | outcomes,
        )
        self.discrete_bounds = {
            rv.name: _evaluate_bounds(rv, shapes[rv.name], self._constrained, replacements | outcomes)
            for rv in discrete
        }
        self._point, replacements = _create_inputs(values, shapes)
        graphs = freeze_graphs(list(terms.values()), replacements)
        self._stored_terms = {
            variable.name: pt.atleast_1d(graph) for variable, graph in zip(terms, graphs, strict=True)
        }
        self._generative = GenerativeGraph(model, self._point, replacements)
        self.value_names = list(self._generative.variables)
        self.parameter_names = [rv.name for rv in continuous]
        self._total = pt.add(*(graph.sum() for graph in graphs))

        arrays = generate_function([], freeze_graphs(list(outcomes.values()), {}))() if outcomes else []
        self.outcomes = {rv.name: np.asarray(array) for rv, array in zip(outcomes, arrays, strict=True)}
        used_data = set(model.data_vars).intersection(ancestors(list(terms.values())))
        self.data = {variable.name: variable.get_value() for variable in filter(is_data, used_data)}
        self._dependent = self._find_dependent_outcomes(model, replacements)
        self.dependent_names = set(self._dependent)
        self._term_shapes = {name: self.outcomes[name].shape for name in self._dependent}

    def _find_dependent_outcomes(self, model: Any, replacements: dict[Any, Any]) -> dict[str, EllipticalOutcome]:
        dependent = {}
        for rv in model.observed_RVs:
            values, event_ndim = self.outcomes[rv.name], getattr(rv.owner.op, "ndim_supp", 0)
            is_single_event = event_ndim and 1 < values.size == math.prod(values.shape[-event_ndim:])
            if is_single_event and (outcome := build_dependent_outcome(rv, pt.as_tensor(values), values.size)):
                graphs = {
                    name: field for name, field in outcome._asdict().items() if isinstance(field, pt.TensorVariable)
                }
                frozen = freeze_graphs(model.replace_rvs_by_values(list(graphs.values())), replacements)
                dependent[rv.name] = outcome._replace(**dict(zip(graphs, frozen, strict=True)))
        return dependent

    def resolve_term_shapes(self, point: Floats) -> None:
        """Find the shapes of the terms, which may require evaluating the model at `point`."""
        with COMPILE_LOCK:
            for name, term in self._stored_terms.items():
                shape = self._term_shapes.get(name, term.type.shape)
                self._term_shapes[name] = self._evaluate_shape(term, point) if None in shape else shape

    def _evaluate_shape(self, graph: Any, point: Floats) -> tuple[int, ...]:
        kernel = _compile_graph(self._point, [graph.shape], "local_remove_check_parameter")
        return tuple(map(int, kernel.function(point[None])[0]))

    def get_term_shapes(self) -> dict[str, tuple[int, ...]]:
        return self._term_shapes

    def compile_transform(self) -> Kernel:
        return self.build_once("transform", lambda: _compile_graph(self._constrained, self._unconstrained))

    def compile_total(self) -> Kernel:
        kernel = self.build_once("total", lambda: _compile_graph(self._point, [self._total], CHECK_REWRITE))
        return kernel.select_columns(0)

    def compile_total_gradient(self) -> Kernel | None:
        return self.build_once("total gradient", lambda: self._compile_gradient(self._point, [self._total]))

    def compile_terms(self) -> Kernel:
        return self.build_once("terms", lambda: _compile_graph(*self._build_weighted_terms(), CHECK_REWRITE))

    def compile_terms_gradient(self) -> Kernel | None:
        return self.build_once("terms gradient", lambda: self._compile_gradient(*self._build_weighted_terms()))

    def _build_weighted_terms(self) -> tuple[list[Any], list[Any]]:
        inputs, outputs = list(self._point), []
        for name, shape in self._term_shapes.items():
            weights, term = pt.tensor(shape=shape, dtype="float64"), self._stored_terms[name]
            inputs.append(weights)
            if name in self._dependent:
                outputs.append(self._dependent[name].compute_weighted_terms(term, weights.ravel()))
            else:
                outputs.append(pt.switch(weights > 0, weights * pt.specify_shape(term, shape), 0.0))
        return inputs, outputs

    def _compile_gradient(self, inputs: list[Any], terms: list[Any]) -> Kernel | None:
        total = pt.add(*(term.sum() for term in terms))
        (total,) = simplify_graph(inputs, [total], "local_remove_check_parameter", until=STABILIZED)
        try:
            gradients = pytensor.grad(total, inputs[: len(self.parameter_sizes)], disconnected_inputs="ignore")
        except NotImplementedError, pytensor.gradient.NullTypeGradError:
            return None
        return _compile_graph(inputs, gradients, until=CANONICAL)

    def compile_stored_log_lik(self, name: str) -> Kernel:
        term = self._stored_terms[name]
        return self.build_once(("stored", name), lambda: _compile_graph(self._point, [term], CHECK_REWRITE))

    def compile_log_lik(self, name: str, indices: Ints) -> Kernel:
        def build_graph() -> VectorizedGraph:
            term = (
                self._dependent[name].compute_element_log_lik() if name in self._dependent else self._stored_terms[name]
            )
            # `log_prob` reports invalid parameters. A check here would evaluate every observation.
            (term,) = simplify_graph(self._point, [term], "local_remove_check_parameter")
            index = pt.lvector()
            return VectorizedGraph(self._point, [push_down_index(term, index)], index)

        graph = self.build_once(("log_lik", name), build_graph)
        if name in self._dependent:
            return graph.build_kernel(indices)
        return build_entry_kernel(graph.build_kernel, self._term_shapes[name], indices)

    def compile_value(self, name: str, point: Floats) -> tuple[Kernel, tuple[int, ...]]:
        def build_kernel() -> tuple[Kernel, tuple[int, ...]]:
            graph = self._generative.build_variable(name)
            shape = self._evaluate_shape(graph, point) if graph.ndim else ()
            return _compile_graph(self._point, [graph]), shape

        kernel, shape = self.build_once(("value", name), build_kernel)
        return kernel.map_output(lambda values: values.reshape(len(values), *shape)), shape

    def compile_elliptical_parameters(self, name: str) -> Kernel:
        return self.build_once(
            ("elliptical", name), lambda: _compile_graph(self._point, [self._dependent[name].flatten_parameters()])
        )

    def compile_sampler(self, name: str, indices: Ints, rng: np.random.Generator) -> Kernel:
        graph, rng_count = self.build_once(("sampler", name), lambda: self._generative.build_sampler(name))
        shape, outcomes = self._term_shapes[name], np.atleast_1d(self.outcomes[name])
        event_size = outcomes.size // math.prod(shape)
        entries = (indices[:, None] * event_size + np.arange(event_size)).ravel()
        return build_entry_kernel(lambda index: graph.build_kernel(index, *[rng] * rng_count), outcomes.shape, entries)


def _compile_graph(inputs: list[Any], outputs: list[Any], *rewrites: str, **options: float) -> Kernel:
    return VectorizedGraph(inputs, simplify_graph(inputs, outputs, *rewrites, **options)).build_kernel()


def _create_inputs(variables: list[Any], shapes: dict[str, tuple[int, ...]]) -> tuple[list[Any], dict[Any, Any]]:
    """Create a floating-point input for each variable, and the expression that replaces the variable."""
    inputs, replacements = [], {}
    for variable in variables:
        is_discrete = not variable.dtype.startswith("float")
        inputs.append(pt.tensor(shape=shapes[variable.name], dtype="float64" if is_discrete else variable.dtype))
        replacements[variable] = pt.round(inputs[-1]).astype(variable.dtype) if is_discrete else inputs[-1]
    return inputs, replacements


def _select_discrete(model: Any, terms: dict[Any, Any], discrete: list[Any]) -> list[Any]:
    """Remove from `terms` the discrete variables without dependents, such as imputed counts, which sum to 1."""
    selected: list[Any] = []
    for rv in reversed(discrete):
        if model.rvs_to_values[rv] in ancestors([term for variable, term in terms.items() if variable is not rv]):
            selected.insert(0, rv)
        else:
            del terms[rv]
    return selected


def _evaluate_bounds(rv: Any, shape: tuple[int, ...], inputs: list[Any], replacements: dict[Any, Any]) -> Ints:
    graphs = simplify_graph(inputs, freeze_graphs(get_discrete_bounds(rv), replacements))
    if set(inputs) & set(ancestors(graphs)):
        raise build_marginalization_error(rv.name, "its support depends on another random variable")
    bounds = np.array([np.broadcast_to(bound, shape).ravel() for bound in generate_function([], graphs)()])
    if not np.isfinite(bounds).all():
        raise build_marginalization_error(rv.name, "its support is not finite")
    return bounds.astype(np.intp)
