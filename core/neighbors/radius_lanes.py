"""Float64 vector instructions on a block of 64 rows, for the radius search.

Unlike those of `lanes`, these never fuse a multiplication with an addition: each sum equals the plain one, feature
after feature, bit for bit. A block is a C-ordered array (n_features, LANES), and masks have a bit for each lane.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from .lanes import LANES, intrinsic

_DOUBLES = ir.VectorType(ir.DoubleType(), LANES)


class _Vectors:
    """Reads and writes the array arguments of one intrinsic, a row of 64 values at a time."""

    def __init__(self, context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        self.builder = builder
        self.arguments = [
            context.make_array(kind)(context, builder, value) if isinstance(kind, types.Array) else value
            for kind, value in zip(signature.args, arguments, strict=True)
        ]

    def row(self, array: Any, index: Any = None) -> Any:
        """The address of 64 values."""
        start = (
            array.data if index is None else self.builder.gep(array.data, [self.builder.mul(index, index.type(LANES))])
        )
        return self.builder.bitcast(start, _DOUBLES.as_pointer())

    def load(self, array: Any, index: Any = None) -> Any:
        return self.builder.load(self.row(array, index), align=8)

    def store(self, values: Any, array: Any) -> None:
        self.builder.store(values, self.row(array), align=8)

    def filled(self, value: Any) -> Any:
        """`value` in every lane."""
        single = self.builder.insert_element(_DOUBLES(None), value, ir.IntType(32)(0))
        return self.builder.shuffle_vector(single, single, ir.VectorType(ir.IntType(32), LANES)(None))

    def cell(self, table: Any, row: Any, column: Any) -> Any:
        """One value of a C-ordered table in every lane."""
        offset = self.builder.add(self.builder.mul(row, self.builder.extract_value(table.shape, 1)), column)
        return self.filled(self.builder.load(self.builder.gep(table.data, [offset])))

    def squares(self, block: Any, target: Callable[[Any, Any], Any]) -> Any:
        """The sum over the features of the squared gap between the lanes' values and `target(values, feature)`."""
        builder = self.builder
        sums = cgutils.alloca_once_value(builder, _DOUBLES(None))
        with cgutils.for_range(builder, builder.extract_value(block.shape, 0)) as features:
            values = self.load(block, features.index)
            gaps = builder.fsub(values, target(values, features.index))
            builder.store(builder.fadd(builder.load(sums), builder.fmul(gaps, gaps)), sums)
        return builder.load(sums)

    def within(self, squares: Any, limit: Any) -> Any:
        return self.builder.bitcast(self.builder.fcmp_ordered("<=", squares, self.filled(limit)), ir.IntType(LANES))


def _with_vectors(generate: Callable[..., Any]) -> Callable[..., Any]:
    """Adapt `generate(vectors, *arguments)` to what Numba calls."""

    def adapted(*given: Any) -> Any:
        vectors = _Vectors(*given)
        return generate(vectors, *vectors.arguments)

    return adapted


@intrinsic
def lanes_near_point(_: Any, block: Any, points: Any, point: Any, limit: Any, squares: Any) -> Any:
    """The lanes whose squared distance to `points[point]` is at most `limit`. Writes all of them to `squares`."""

    def generate(v: _Vectors, block: Any, points: Any, point: Any, limit: Any, squares: Any) -> Any:
        sums = v.squares(block, lambda _, feature: v.cell(points, point, feature))
        v.store(sums, squares)
        return v.within(sums, limit)

    return types.uint64(block, points, types.intp, types.float64, squares), _with_vectors(generate)


@intrinsic
def lanes_near_box(_: Any, block: Any, lows: Any, highs: Any, node: Any, limit: Any) -> Any:
    """The lanes within `limit` of a node's box. Rounding never puts the box farther than a point inside it."""

    def generate(v: _Vectors, block: Any, lows: Any, highs: Any, node: Any, limit: Any) -> Any:
        def clamped(values: Any, feature: Any) -> Any:
            low, high = v.cell(lows, node, feature), v.cell(highs, node, feature)
            values = v.builder.select(v.builder.fcmp_ordered(">", values, low), values, low)
            return v.builder.select(v.builder.fcmp_ordered("<", values, high), values, high)

        return v.within(v.squares(block, clamped), limit)

    return types.uint64(block, lows, highs, types.intp, types.float64), _with_vectors(generate)


@intrinsic
def lanes_within(_: Any, squares: Any, limit: Any) -> Any:
    """The lanes of `squares` at `limit` or below."""
    return types.uint64(squares, types.float64), _with_vectors(
        lambda v, squares, limit: v.within(v.load(squares), limit)
    )


@intrinsic
def keep_nearer(_: Any, squares: Any, own_id: Any, best: Any, best_ids: Any) -> Any:
    """Update each lane's least distance and its id; the lower id wins a tie. Different squares can have one root."""

    def generate(v: _Vectors, squares: Any, own_id: Any, best: Any, best_ids: Any) -> None:
        builder, compare = v.builder, v.builder.fcmp_ordered
        root = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(_DOUBLES, [_DOUBLES]), f"llvm.sqrt.v{LANES}f64"
        )
        new, old = builder.call(root, [v.load(squares)]), v.load(best)
        new_ids, old_ids = v.filled(own_id), v.load(best_ids)
        nearer = builder.or_(
            compare("<", new, old), builder.and_(compare("==", new, old), compare("<", new_ids, old_ids))
        )
        v.store(builder.select(nearer, new, old), best)
        v.store(builder.select(nearer, new_ids, old_ids), best_ids)

    return types.void(squares, types.float64, best, best_ids), _with_vectors(generate)


@intrinsic
def count_lanes(_: Any, mask: Any) -> Any:
    """How many bits are set."""
    return types.int64(types.uint64), _with_vectors(lambda v, mask: v.builder.ctpop(mask))
