"""Installs the build into a folder of its own, and compiles C against it."""

import os
from pathlib import Path

import pytest
from support.cli_runner import Cli


@pytest.fixture(scope="module", name="prefix")
def prefix_fixture(bin_dir, tmp_path_factory):
    """It is moved after the installation, so no path may be written into it."""
    folder = tmp_path_factory.mktemp("install")
    Cli("cmake")("--install", bin_dir.parent, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


def library_in(prefix):
    (library,) = prefix.rglob("libisosign.so")
    return library


def compile_c(prefix, source, exits=0):
    """Builds a C99 program with pkg-config's flags, and gives its path."""
    folder = library_in(prefix).parent
    env = {**os.environ, "PKG_CONFIG_PATH": str(folder / "pkgconfig")}
    flags = Cli("pkg-config")("--cflags --libs isosign", env=env).split()
    program = Path(source).resolve().with_suffix("")
    strict = "-std=c99 -pedantic -Wall -Wextra -Werror"
    rpath = f"-Wl,-rpath,{folder}"
    Cli("cc")(strict, source, *flags, rpath, "-o", program, exits=exits)
    return program
