import numpy as np
from numpy.typing import NDArray

from sigmine.engine.index import Index

class Cover: ...

def root_cover(
    index: Index,
    literals: NDArray[np.int32],
    needs: NDArray[np.int32],
    extends: NDArray[np.bool_],
    is_dense: bool,
) -> Cover: ...
