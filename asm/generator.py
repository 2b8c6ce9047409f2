"""What the assembly generators share: the primes, and the frame of their output.

Each is run as `GENERATOR PRIMES.def... OUT.S`. Their code is straight-line, and
every address is a fixed offset from an argument or from the stack pointer.
"""

import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Modulus:
    """p = odd * 2^a - 1 in words of 64 bits, as in core/field/modulus.h."""

    bits: int
    a: int
    odd: int

    @property
    def words(self) -> int:
        return -(-(self.bits + 4) // 64)

    @property
    def zeros(self) -> int:
        """The low words of p + 1 that are zero.

        With any at all, -1/p is 1 modulo 2^64. The multiple of p that clears a word
        is then that word itself, and adding it is adding the word times p + 1.
        """
        return self.a // 64

    @property
    def label(self) -> str:
        """Of the words of p + 1 above its zeros."""
        return f".Lplus_one_{self.bits}"

    def constant(self) -> list[str]:
        plus_one = self.odd << self.a
        words = [plus_one >> 64 * i & 2**64 - 1 for i in range(self.zeros, self.words)]
        code = [".section .rodata", ".p2align 6", f"{self.label}:"]
        return code + [f".quad {word:#x}" for word in words]


def strips(words: int, most: int) -> list[range]:
    """Splits the words evenly, into the fewest runs of at most `most`."""
    width = -(-words // -(-words // most))
    return [range(i, min(i + width, words)) for i in range(0, words, width)]


def function(name: str, body: list[str]) -> list[str]:
    code = [".text", ".p2align 6", f".globl {name}", f".hidden {name}"]
    code += [f".type {name}, %function", f"{name}:", ".cfi_startproc"]
    return code + body + ["ret", ".cfi_endproc", f".size {name}, . - {name}"]


def moduli(table: str) -> list[Modulus]:
    """The primes in the text of primes.def and theta_primes.def."""

    def rows(macro: str) -> list[list[int]]:
        lines = re.findall(rf"^{macro}\((.*)\)", table, re.MULTILINE)
        return [[int(field) for field in line.split(",")] for line in lines]

    sidh = [Modulus(bits, a, 3**b * 5**c) for bits, a, b, c in rows("ISOSIGN_PRIME")]
    theta = [Modulus(bits, f, odd) for bits, odd, f in rows("ISOSIGN_THETA_PRIME")]
    return sidh + theta


def write(preamble: list[str], routines: Callable[[Modulus], list[str]]) -> None:
    *tables, out = map(Path, sys.argv[1:])
    code = list(preamble)
    for modulus in moduli("".join(table.read_text("utf-8") for table in tables)):
        code += modulus.constant() + routines(modulus)
    code += ['.section .note.GNU-stack, "", %progbits']
    out.write_text("\n".join(code) + "\n")
