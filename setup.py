"""Builds the Cython extensions; everything else is in pyproject.toml."""

import os
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

EXTENSIONS = [
    Extension(
        ".".join(source.with_suffix("").parts),
        [str(source)],
        include_dirs=["csrc"],
        depends=[str(header) for header in Path("csrc").glob("*.h")],
        # Fused multiply-adds would make the last bit of a result depend on the processor.
        extra_compile_args=["-O3", "-g0", "-ffp-contract=off", "-fno-math-errno"],
    )
    for source in sorted(Path("sigmine").rglob("*.pyx"))
]
DIRECTIVES = {
    "language_level": 3,
    "boundscheck": False,
    "wraparound": False,
    "initializedcheck": False,
    "cdivision": True,
    "auto_pickle": False,
}

setup(
    ext_modules=cythonize(EXTENSIONS, build_dir="build/cython", compiler_directives=DIRECTIVES),
    options={"build_ext": {"parallel": os.cpu_count()}},
)
