"""Writes x86-64 MULX/ADX products and Montgomery reductions for each prime.

Usage: mulx.py PRIMES.def OUT.S

The code is straight-line, and every address is a fixed offset from an argument.
"""

import re
import sys
from pathlib import Path

# rax and rbx are scratch, rdx is the multiplier, and rdi, rsi and rcx point to
# the operands. A reduction has one operand, so it may use the last two as well.
ACCUMULATORS = ["r8", "r9", "r10", "r11", "rbp", "r12", "r13", "r14", "r15"]
REDUCTION_ACCUMULATORS = ["rcx", "rdi"] + ACCUMULATORS
CALLEE_SAVED = ["rbx", "rbp", "r12", "r13", "r14", "r15"]


def word(base: str, index: int) -> str:
    return f"qword ptr [{base} + {8 * index}]"


def row(window: list[str], factors: list[str], low: str, add_low: bool) -> list[str]:
    """Adds rdx * factors, and the word `low` if asked, to the window.

    The lowest word of the sum goes to `low`, and the rest become the window. The
    sum fits: (B^w - 1) + (B - 1) + (B - 1)(B^w - 1) = B^(w + 1) - 1.
    """
    code = [f"mov rbx, {window[0]}", "xor eax, eax"]
    if add_low:
        code += [f"adox rbx, {low}"]
    for j, factor in enumerate(factors):
        code += [f"mulx {window[j]}, rax, {factor}"]
        if j == 0:
            code += ["adcx rbx, rax", f"mov {low}, rbx", "mov ebx, 0"]
        else:
            code += [f"adcx {window[j - 1]}, rax"]
        above = window[j + 1] if j + 1 < len(window) else "rbx"
        code += [f"adox {window[j]}, {above}"]
    return code + [f"adcx {window[-1]}, rbx"]


def first_row(
    window: list[str], factors: list[str], low: str, add_low: bool
) -> list[str]:
    """As row, for a window that holds nothing yet: one carry chain is enough."""
    code = [f"mulx {window[0]}, rax, {factors[0]}"]
    code += [f"add rax, {low}" if add_low else "xor ebx, ebx", f"mov {low}, rax"]
    for j in range(1, len(factors)):
        code += [f"mulx {window[j]}, rax, {factors[j]}", f"adc {window[j - 1]}, rax"]
    return code + [f"adc {window[-1]}, 0"]


def product(n: int) -> list[str]:
    """out[0:2n] = a[0:n] * b[0:n], in strips of b that fit the registers."""
    strips = -(-n // len(ACCUMULATORS))
    width = -(-n // strips)
    code = ["mov rcx, rdx"]
    for start in range(0, n, width):
        factors = [word("rcx", j) for j in range(start, min(start + width, n))]
        window = ACCUMULATORS[: len(factors)]
        for i in range(n):
            code += [f"mov rdx, {word('rsi', i)}"]
            add = row if i else first_row
            code += add(window, factors, word("rdi", start + i), start > 0)
        code += [f"mov {word('rdi', start + n + j)}, {r}" for j, r in enumerate(window)]
    return code


def reduce(n: int, zeros: int, constant: str) -> list[str]:
    """out[0:n] = t[0:2n] / R modulo p, where p + 1 has `zeros` zero words.

    Then -1/p is 1 modulo 2^64, so the multiple of p that clears word i is that
    word itself, and adding it is adding the word times p + 1.
    """
    factors = [word(f"rip + {constant}", j) for j in range(n - zeros)]
    window = REDUCTION_ACCUMULATORS[: len(factors)]
    code = ["mov qword ptr [rsp - 8], rdi"]  # The red zone.
    for i in range(n):
        code += [f"mov rdx, {word('rsi', i)}"]
        add = row if i else first_row
        code += add(window, factors, word("rsi", i + zeros), True)
    code += ["mov rdx, qword ptr [rsp - 8]"]
    for i in range(zeros):
        code += [f"mov rax, {word('rsi', n + i)}", f"mov {word('rdx', i)}, rax"]
    for j, register in enumerate(window):
        code += [f"{'adc' if j else 'add'} {register}, {word('rsi', n + zeros + j)}"]
        code += [f"mov {word('rdx', zeros + j)}, {register}"]
    return code


def function(name: str, body: list[str]) -> list[str]:
    saved = [r for r in CALLEE_SAVED if any(r in line for line in body)]
    code = [".text", ".p2align 6", f".globl {name}", f".hidden {name}"]
    code += [f".type {name}, @function", f"{name}:", ".cfi_startproc"]
    for r in saved:
        code += [f"push {r}", ".cfi_adjust_cfa_offset 8", f".cfi_rel_offset {r}, 0"]
    code += body
    for r in reversed(saved):
        code += [f"pop {r}", ".cfi_adjust_cfa_offset -8", f".cfi_restore {r}"]
    return code + ["ret", ".cfi_endproc", f".size {name}, . - {name}"]


def routines(bits: int, a: int, b: int, c: int) -> list[str]:
    n, zeros = -(-(bits + 4) // 64), a // 64
    plus_one = 2**a * 3**b * 5**c
    constant = f".Lplus_one_{bits}"
    code = [".section .rodata", ".p2align 6", f"{constant}:"]
    code += [f".quad {(plus_one >> 64 * i) % 2**64:#x}" for i in range(zeros, n)]
    code += function(f"isosign_mulx_product_{bits}", product(n))
    return code + function(f"isosign_mulx_reduce_{bits}", reduce(n, zeros, constant))


def main() -> None:
    primes, out = map(Path, sys.argv[1:])
    code = [".intel_syntax noprefix"]
    table = primes.read_text("utf-8")
    for fields in re.findall(r"^ISOSIGN_PRIME\((.*)\)", table, re.MULTILINE):
        code += routines(*map(int, fields.split(",")))
    code += ['.section .note.GNU-stack, "", @progbits']
    out.write_text("\n".join(code) + "\n")


if __name__ == "__main__":
    main()
