"""Stage 2: add up a node's rows by feature and bin.

A histogram is (features, bins, lanes). Lane 0 counts rows. For classes, lane 1 + k holds the weight of class k.
For gradients, lanes 1 and 2 hold the hessian and the gradient, and a fourth pads the cell to one vector register.
`targets` is (rows, 2): a row's weight and class, or its hessian and gradient.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import intrinsic

from models.arrays import Array, Floats
from models.trees.compiled import step

COUNT, HESSIAN, GRADIENT = 0, 1, 2
GRADIENT_LANES = 4
GRADIENT_BINS = 256  # whatever the data need: a constant stride makes the hottest loop a fifth faster

# Most nodes of a deep tree have fewer rows than this. For them, visiting the rows is cheaper than visiting every bin.
FEW_ROWS = 96


@intrinsic
def _add_gradient(_: Any, histogram: Any, offset: Any, hessian: Any, gradient: Any) -> Any:
    """histogram.flat[offset : offset + 4] += (1, hessian, gradient, 0) in one instruction; numba would use three."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        vector = ir.VectorType(ir.DoubleType(), GRADIENT_LANES)
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        cell = builder.bitcast(builder.gep(data, [arguments[1]]), vector.as_pointer())
        addend = ir.Constant(vector, [1.0, 0.0, 0.0, 0.0])
        for lane, value in ((HESSIAN, arguments[2]), (GRADIENT, arguments[3])):
            addend = builder.insert_element(addend, value, ir.IntType(32)(lane))
        builder.store(builder.fadd(builder.load(cell, align=8), addend), cell, align=8)

    return types.void(histogram, types.intp, types.float64, types.float64), generate


@step
def add_rows(histogram: Floats, codes: Array, targets: Floats, rows: Array, gradients: bool) -> None:
    n_features = len(histogram)
    if gradients:
        for i in range(len(rows)):
            row = rows[i]
            hessian, gradient = targets[row, 0], targets[row, 1]
            for feature in range(n_features):
                offset = (feature * GRADIENT_BINS + codes[row, feature]) * GRADIENT_LANES
                _add_gradient(histogram, offset, hessian, gradient)  # type: ignore[call-arg]
    else:
        for i in range(len(rows)):
            row = rows[i]
            weight, lane = targets[row, 0], np.uint32(targets[row, 1] + 1)
            for feature in range(n_features):
                code = codes[row, feature]
                histogram[feature, code, COUNT] += 1
                histogram[feature, code, lane] += weight


@step
def subtract(histogram: Floats, part: Floats) -> None:
    """Turn a parent's histogram into one child's, given the other's."""
    cells, taken = histogram.flat, part.flat
    for i in range(histogram.size):
        cells[i] -= taken[i]


@step
def clear(histogram: Floats, codes: Array, targets: Floats, rows: Array, gradients: bool) -> None:
    """Zero a histogram. One of few rows must have been built from them, not by subtraction."""
    if gradients or len(rows) > FEW_ROWS:
        cells = histogram.flat
        for i in range(histogram.size):
            cells[i] = 0.0
        return
    for i in range(len(rows)):
        row = rows[i]
        lane = np.uint32(targets[row, 1] + 1)
        for feature in range(len(histogram)):
            code = codes[row, feature]
            histogram[feature, code, COUNT] = 0.0
            histogram[feature, code, lane] = 0.0


@step
def list_occupied(cells: Floats, codes: Array, rows: Array, marks: Array, occupied: Array) -> int:
    """Write one feature's non-empty bins to `occupied`, ascending, and return how many. `marks` is 256 zero bits."""
    count = 0
    if len(rows) > FEW_ROWS:
        for code in range(len(cells)):
            occupied[np.uint32(count)] = code
            count += cells[code, COUNT] > 0
        return count
    for i in range(len(rows)):
        code = codes[rows[i]]
        marks[code >> 6] |= 1 << (code & 63)
    for word in range(4):
        bits, marks[word] = marks[word], 0
        while bits:
            occupied[np.uint32(count)] = 64 * word + trailing_zeros(bits)  # type: ignore[call-arg]
            count += 1
            bits &= bits - 1
    return count
