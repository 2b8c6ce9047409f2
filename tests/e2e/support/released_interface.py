"""What the programs offer, as lines that can be frozen and compared."""

import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from support.authority import tls_flags


def flags(bin_dir, command=()):
    """Such as "isosign key create --algorithm", and "isosignd ISOSIGN_LISTEN"."""
    if not command:
        programs = ["isosign", "isosignd", "isosign-load"]
        return set().union(*(flags(bin_dir, [program]) for program in programs))
    words = [Path(bin_dir) / command[0], *command[1:], "--help"]
    text = subprocess.run(words, capture_output=True, text=True, check=True).stdout
    names = re.findall(r"^ +(?:-\w, ?)?(--[\w-]+)", text, re.MULTILINE)
    names += re.findall(r"Env:(\w+)", text)
    lines = {" ".join([*command, name]) for name in names}
    listed = re.search(r"^subcommands:\n(.*?)(\n\n|\Z)", text, re.I | re.M | re.S)
    for name in re.findall(r"^  (\w[\w-]*)", listed[1] if listed else "", re.M):
        lines |= flags(bin_dir, [*command, name])
    return lines


def headers(prefix):
    """The public headers under an installation's prefix, such as "client/pem.h"."""
    folder = prefix / "include/isosign"
    paths = {str(path.relative_to(folder)) for path in folder.rglob("*.h")}
    paths = {path for path in paths if not path.startswith("internal/")}
    # The API's generated headers follow the .proto files, and asm/opaque.h is
    # there only because others include it.
    return {path for path in paths if not path.endswith((".pb.h", "asm/opaque.h"))}


def write_abi(bin_dir, path):
    """Describes the functions and types of libisosign.so, without its private ones."""
    header = Path(__file__).resolve().parents[3] / "include/isosign/isosign.h"
    options = """--exported-interfaces-only --drop-private-types --type-id-style hash
        --no-show-locs --no-comp-dir-path --no-corpus-path --no-elf-needed"""
    library = Path(bin_dir).parent / "lib/libisosign.so"
    # The public types are those of the headers in a folder, whatever their paths.
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(header, folder)
        files = ["--headers-dir", folder, "--out-file", path, library]
        subprocess.run(["abidw", *options.split(), *files], check=True)


def metrics(start_server, certs):
    """Such as "isosign_jobs gauge", and "isosign_refusals_total reason=deadline"."""
    server = start_server(*tls_flags(certs, "server"))
    cli = [server.process.args[0].with_name("isosign"), "--server", server.address]
    cli += tls_flags(certs, "alice")
    for words in ["key create k --algorithm ed25519", f"batch sign k {certs}/ca.crt"]:
        subprocess.run([*cli, *words.split()], check=True, capture_output=True)

    text = server.metrics_text()
    lines = set(re.findall(r"^# TYPE ((?:isosign|process)_.*)", text, re.MULTILINE))
    for name, labels in re.findall(r"^(isosign_\w+)\{(.*)\}", text, re.MULTILINE):
        for label, value in re.findall(r'(\w+)="(.*?)"', labels):
            fixed = label in ("reason", "change", "kind", "result")
            lines.add(f"{name} {label}={value}" if fixed else f"{name} {label}")
    return lines
