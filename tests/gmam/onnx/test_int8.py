import numpy as np
import onnx_ir as ir

from gmam.onnx.int8 import write_int8
from gmam.onnx.sessions import Session


def test_int8_survives_an_outlier_channel_and_ignores_its_batch(tmp_path):
    random = np.random.default_rng(0)
    weight, rows = random.normal(size=(64, 16)).astype("f"), random.normal(size=(1, 80, 64)).astype("f")
    rows[..., 3] += 200
    inputs, stored = ir.val("rows", ir.DataType.FLOAT, [1, "n", 64]), ir.val("weight", const_value=ir.tensor(weight))
    product = ir.node("MatMul", [inputs, stored])
    last = ir.node("Identity", product.outputs, outputs=[ir.val("out", ir.DataType.FLOAT)])
    graph = ir.Graph([inputs], last.outputs, nodes=[product, last], initializers=[stored], opset_imports={"": 20})
    graph.name = "layer"
    ir.save(ir.Model(graph, ir_version=10), tmp_path / "exact.onnx")
    write_int8(tmp_path / "exact.onnx", tmp_path / "int8.onnx", {"rows": rows[:, :40]})

    layer, unseen = Session(tmp_path / "int8.onnx"), rows[:, 40:]
    found, exact = layer({"rows": unseen})["out"], unseen @ weight
    # Under one plain scale, the error would be about half of the signal.
    assert 0 < np.abs(found - exact).mean() < 0.03 * exact.std(axis=1).mean()
    assert np.array_equal(layer({"rows": np.concatenate([unseen, 50 * rows], axis=1)})["out"][:, :40], found)
