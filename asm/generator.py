"""Reads the primes and writes the output file for both assembly generators.

A generator is run as `GENERATOR PRIMES.def... OUT.S`. The code that it writes is
straight-line, and every address is a fixed offset from an argument or from the stack
pointer.
"""

import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Modulus:
    """The prime p = odd * 2^a - 1 in 64-bit words, as in core/field/modulus.h."""

    bits: int
    a: int
    odd: int

    @property
    def words(self) -> int:
        return -(-(self.bits + 4) // 64)

    @property
    def zeros(self) -> int:
        """The number of low words of p + 1 that are zero.

        If there are any, -1/p is 1 modulo 2^64. The multiple of p that clears a word
        is then p times that word, and adding it is adding the word times p + 1.
        """
        return self.a // 64

    @property
    def label(self) -> str:
        """The assembly label of the words of p + 1 above its low zeros."""
        return f".Lplus_one_{self.bits}"

    def constant(self) -> list[str]:
        """Returns the assembly that defines the data at `label`."""
        plus_one = self.odd << self.a
        words = [plus_one >> 64 * i & 2**64 - 1 for i in range(self.zeros, self.words)]
        code = [".section .rodata", ".p2align 6", f"{self.label}:"]
        return code + [f".quad {word:#x}" for word in words]


def strips(words: int, most: int) -> list[range]:
    """Splits the word indices evenly into the fewest ranges of at most `most`."""
    width = -(-words // -(-words // most))
    return [range(i, min(i + width, words)) for i in range(0, words, width)]


def function(name: str, body: list[str]) -> list[str]:
    """Wraps `body` in the directives that make it a hidden global function."""
    code = [".text", ".p2align 6", f".globl {name}", f".hidden {name}"]
    code += [f".type {name}, %function", f"{name}:", ".cfi_startproc"]
    return code + body + ["ret", ".cfi_endproc", f".size {name}, . - {name}"]


def moduli(table: str) -> list[Modulus]:
    """Returns the primes in the text of primes.def and theta_primes.def."""

    def rows(macro: str) -> list[list[int]]:
        lines = re.findall(rf"^{macro}\((.*)\)", table, re.MULTILINE)
        return [[int(field) for field in line.split(",")] for line in lines]

    sidh = [Modulus(bits, a, 3**b * 5**c) for bits, a, b, c in rows("ISOSIGN_PRIME")]
    theta = [Modulus(bits, f, odd) for bits, odd, f in rows("ISOSIGN_THETA_PRIME")]
    return sidh + theta


def write(preamble: list[str], routines: Callable[[Modulus], list[str]]) -> None:
    """Writes OUT.S: the preamble, and then each prime's constant and routines."""
    *tables, out = map(Path, sys.argv[1:])
    code = list(preamble)
    for modulus in moduli("".join(table.read_text("utf-8") for table in tables)):
        code += modulus.constant() + routines(modulus)
    code += ['.section .note.GNU-stack, "", %progbits']
    out.write_text("\n".join(code) + "\n")
