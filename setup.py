"""Builds the Cython extensions; everything else is in pyproject.toml."""

import os
import tempfile
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, errors, setup
from setuptools.command.build_ext import build_ext

EXTENSIONS = [
    Extension(
        ".".join(source.with_suffix("").parts),
        [str(source)],
        include_dirs=["csrc"],
        depends=[str(header) for header in Path("csrc").glob("*.h")],
        # Fused multiply-adds would make the last bit of a result depend on the processor.
        extra_compile_args=["-O3", "-g0", "-fwrapv", "-ffp-contract=off", "-fno-math-errno"],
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
NEEDED_OF_C = "unsigned __int128 wide; int lanes __attribute__((vector_size(16)));\n"
UNSUPPORTED = """\
Building sigmine needs gcc or clang for a 64-bit processor; Microsoft's compiler cannot do it.
A wheel needs no compiler. Install the one for this machine, whose name ends in win_amd64.whl,
x86_64.whl or aarch64.whl. docs/platforms.md says how to make the wheels."""


class Build(build_ext):
    """Tries the compiler before Cython's slow translation, so a hopeless build ends at once."""

    def build_extensions(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            probe = Path(folder, "probe.c")
            probe.write_text(NEEDED_OF_C)
            try:
                self.compiler.compile([str(probe)], folder)
            except (errors.CCompilerError, errors.BaseError):
                raise SystemExit(UNSUPPORTED) from None
        in_c = cythonize(self.extensions, build_dir="build/cython", compiler_directives=DIRECTIVES)
        for extension, translated in zip(self.extensions, in_c, strict=True):
            extension.sources = translated.sources
        super().build_extensions()


setup(
    ext_modules=EXTENSIONS,
    cmdclass={"build_ext": Build},
    options={"build_ext": {"parallel": os.cpu_count()}},
)
