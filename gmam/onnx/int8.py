"""Rewrites a graph's linear layers in int8.

A few channels of a transformer run far larger than the rest, and under one scale for the batch they round the others
away, which ruins the links. So each channel is centred, and part of its range moves into the weights (Xiao et al. 2023,
SmoothQuant). Each token then has its own scale, which also keeps it independent of its batch.
"""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx_ir as ir
from onnx_ir.passes.common import NameFixPass, RemoveUnusedNodesPass

from gmam.onnx.sessions import Session

_SMOOTHING = 0.6  # the share of a channel's range that moves from the activations into the weights
_LEAST_WIDTH = 16  # a narrower input, such as the flags of paragraphs, costs nothing, and the probe misses its range
# Without VNNI the kernel adds pairs of products in 16 bits, which larger weights overflow. A folder may run anywhere.
_LARGEST_WEIGHT = 63
_TINY = 1e-5
_CONTRIB = "com.microsoft"


def write_int8(source: Path, target: Path, probe: dict[str, np.ndarray]) -> None:
    """`probe` is a batch without padding. `target` goes beside `source`, and shares its other weights."""
    model = ir.load(source)
    graph = model.graph
    layers: dict[Any, list[ir.Node]] = defaultdict(list)  # by their input, which is quantized once for all
    for node in graph:
        if _is_linear_layer(node):
            layers[node.inputs[0]].append(node)

    outputs = list(graph.outputs)
    graph.outputs.extend(layers)
    ir.save(model, target)
    samples = Session(target)(probe)
    graph.outputs.clear()
    graph.outputs.extend(outputs)

    for states, nodes in layers.items():
        _quantize(graph, nodes, samples[states.name].reshape(-1, samples[states.name].shape[-1]))
    graph.opset_imports[_CONTRIB] = 1
    RemoveUnusedNodesPass()(model)
    NameFixPass()(model)
    new = [value for value in graph.initializers.values() if _is_new_weight(value.const_value)]
    stored = ir.external_data.convert_tensors_to_external(
        [value.const_value for value in new],  # type: ignore[misc]
        target.parent,
        f"{target.name}.data",
    )
    for value, tensor in zip(new, stored, strict=True):
        value.const_value = tensor
    ir.save(model, target)


def _is_linear_layer(node: Any) -> bool:
    return node.op_type == "MatMul" and node.inputs[1].is_initializer() and node.inputs[1].shape[0] >= _LEAST_WIDTH


def _is_new_weight(tensor: Any) -> bool:
    return tensor.dtype == ir.DataType.INT8


def _quantize(graph: ir.Graph, nodes: Sequence[Any], sample: np.ndarray) -> None:
    """Replace the products `nodes` of one input, of which `sample` has typical rows."""
    weights = [node.inputs[1].const_value.numpy() for node in nodes]
    centre = sample.mean(axis=0)
    input_range = np.abs(sample - centre).max(axis=0)
    input_range = input_range.clip(min=max(np.median(input_range), _TINY))
    weight_range = np.max([np.abs(weight).max(axis=1) for weight in weights], axis=0).clip(min=_TINY)
    smoothing = input_range**_SMOOTHING / weight_range ** (1 - _SMOOTHING)

    def add(operator: str, *inputs: Any, domain: str = "") -> ir.Value:
        values = [each if isinstance(each, ir.Value) else _constant(graph, each) for each in inputs]
        graph.insert_before(nodes[0], node := ir.node(operator, values, domain=domain))
        return node.outputs[0]

    last_axis, step, zero = np.array([-1]), np.float32(1 / 127), np.uint8(128)
    rows = add("Mul", add("Sub", nodes[0].inputs[0], centre), 1 / smoothing)
    largest = add("ReduceMax", rows, last_axis), add("Neg", add("ReduceMin", rows, last_axis))
    scale = add("Max", *largest, np.float32(_TINY))
    quantized = add("QuantizeLinear", add("Mul", rows, add("Reciprocal", scale)), step, zero)
    for node, weight in zip(nodes, weights, strict=True):
        smooth = weight * smoothing[:, None]
        steps = np.abs(smooth).max(axis=0).clip(min=_TINY) / _LARGEST_WEIGHT
        rounded = (smooth / steps).round().astype(np.int8)
        product = add("MatMulIntegerToFloat", quantized, rounded, step, steps, zero, domain=_CONTRIB)
        old, offset = node.outputs[0], centre @ weight
        if bias := _bias(old):  # one addition in place of two
            old, offset = old.consumers()[0].outputs[0], offset + bias.const_value.numpy()
        old.replace_all_uses_with(add("Add", add("Mul", product, scale), offset))


def _bias(product: ir.Value) -> Any:
    user, *others = product.consumers()
    return not others and user.op_type == "Add" and (last := user.inputs[1]) and last.is_initializer() and last


def _constant(graph: ir.Graph, array: Any) -> ir.Value:
    name = f"int8_{len(graph.initializers)}"
    graph.register_initializer(value := ir.val(name, const_value=ir.tensor(np.asarray(array), name=name)))
    return value
