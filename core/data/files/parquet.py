"""Parquet, which stores each column apart."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from .contents import Cells, Contents
from .source import check_size


def as_frame(table: pa.Table) -> pd.DataFrame:
    """With Arrow's own types, whole numbers stay whole beside blanks."""
    frame: pd.DataFrame = table.to_pandas(types_mapper=pd.ArrowDtype, ignore_metadata=True)
    return frame


def read_parquet(data: bytes, name: str) -> Contents:
    file = pq.ParquetFile(pa.BufferReader(data))
    shape = file.metadata
    check_size(sum(shape.row_group(group).total_byte_size for group in range(shape.num_row_groups)), name)
    # Repeated values are stored once, so the sizes above can be tiny for a table that fills the memory.
    check_size(8 * shape.num_rows * shape.num_columns, name)
    return Contents(
        file.schema_arrow.names,
        np.arange(1, shape.num_rows + 1),
        lambda names: list(map(Cells, file.read(names).select(names).columns)),
        lambda: as_frame(file.read()),
    )
