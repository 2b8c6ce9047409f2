"""Writes A64 products, squares and Montgomery reductions for each prime.

The method follows Jalali, Azarderakhsh and Mozaffari-Kermani (2017), section 4. MUL and
UMULH leave the flags alone, so a row of a product is two carry chains: one for the low
halves of its word products, and one for the high halves. The "window" is the list of
registers that hold the running sum.
"""

from __future__ import annotations

import generator
from generator import Modulus

# x0, x1 and x2 are the arguments, and x18 belongs to the platform.
MULTIPLIER, HALF = "x3", "x4"
CALLEE_SAVED = [f"x{i}" for i in range(19, 29)]
FREE = [f"x{i}" for i in range(5, 18)] + CALLEE_SAVED
# The most factors in a row. Together with their window, they fill the free registers.
WIDEST = (len(FREE) - 1) // 2


def word(base: str, index: int) -> str:
    return f"[{base}, #{8 * index}]"


def move(op: str, registers: list[str], base: str, index: int) -> list[str]:
    """Loads ("ld") or stores ("st") consecutive words, in pairs."""
    code = []
    for j in range(0, len(registers), 2):
        pair = registers[j:][:2]
        mnemonic = op + ("p" if len(pair) == 2 else "r")
        code += [f"{mnemonic} {', '.join(pair)}, {word(base, index + j)}"]
    return code


def chain(sums: list[str], op: str, factors: list[str], carry: bool) -> list[str]:
    """Adds the low ("mul") or high ("umulh") half of each product to `sums`.

    The products are MULTIPLIER * factor. If `carry` is set, adds the carry flag too.
    """
    code = []
    for j, (register, factor) in enumerate(zip(sums, factors)):
        code += [f"{op} {HALF}, {MULTIPLIER}, {factor}"]
        code += [f"{'adcs' if j or carry else 'adds'} {register}, {register}, {HALF}"]
    return code


def row(window: list[str], factors: list[str], addend: str | None) -> list[str]:
    """Adds MULTIPLIER * factors, and the word at `addend`, to the window.

    The window has one word more than there are factors, and that top word starts out
    empty. The sum fits: (B^w - 1) + (B - 1) + (B - 1)(B^w - 1) = B^(w + 1) - 1.
    """
    low, top = window[0], window[len(factors)]
    code = chain(window, "mul", factors, False) + [f"adc {top}, xzr, xzr"]
    if addend:
        code += [f"ldr {HALF}, {addend}", f"adds {low}, {low}, {HALF}"]
    return code + chain(window[1:], "umulh", factors, addend is not None)


def first_row(window: list[str], factors: list[str], addend: str | None) -> list[str]:
    """Does what `row` does, for an empty window, where one carry chain is enough."""
    code = [f"mul {r}, {MULTIPLIER}, {factor}" for r, factor in zip(window, factors)]
    code += [f"mov {window[len(factors)]}, xzr"]
    if addend:
        code += [f"ldr {HALF}, {addend}", f"adds {window[0]}, {window[0]}, {HALF}"]
    return code + chain(window[1:], "umulh", factors, addend is not None)


def rows(
    factors: list[str], multipliers: str, count: int, sums: str, at: int, add: bool
) -> tuple[list[str], list[str]]:
    """Multiplies `factors` by `count` words at `multipliers`.

    The low `count` words of the product go to the array at `sums`, starting at its
    word `at`. If `add` is set, the words that were there are added in. Returns the
    code, and the registers that hold the high words of the product.
    """
    window = [r for r in FREE if r not in factors][: len(factors) + 1]
    code = []
    for i in range(count):
        low = word(sums, at + i)
        code += [f"ldr {MULTIPLIER}, {word(multipliers, i)}"]
        code += (row if i else first_row)(window, factors, low if add else None)
        code += [f"str {window[0]}, {low}"]
        window = window[1:] + window[:1]
    return code, window[:-1]


def product(n: int) -> list[str]:
    """Computes out[0:2n] = a[0:n] * b[0:n], in strips of b that fit the registers."""
    code = []
    for strip in generator.strips(n, WIDEST):
        factors = FREE[: len(strip)]
        body, high = rows(factors, "x1", n, "x0", strip.start, strip.start > 0)
        code += move("ld", factors, "x2", strip.start) + body
        code += move("st", high, "x0", n + strip.start)
    return code


def square(n: int) -> list[str]:
    """Computes out[0:2n] = a[0:n]^2.

    The square is twice the products above the diagonal, plus the diagonal. The former
    are summed column by column (Comba), so that all of a stays in registers.
    """
    a, column = FREE[:n], FREE[n:][:3]
    low, high = MULTIPLIER, HALF
    code = move("ld", a, "x1", 0) + [f"mov {r}, xzr" for r in column]
    code += [f"str xzr, {word('x0', 0)}"]
    for k in range(1, 2 * n):
        for i in range(max(0, k - n + 1), (k + 1) // 2):
            code += [f"mul {low}, {a[i]}, {a[k - i]}"]
            code += [f"umulh {high}, {a[i]}, {a[k - i]}"]
            code += [f"adds {column[0]}, {column[0]}, {low}"]
            code += [f"adcs {column[1]}, {column[1]}, {high}"]
            code += [f"adc {column[2]}, {column[2]}, xzr"]
        code += [f"str {column[0]}, {word('x0', k)}", f"mov {column[0]}, xzr"]
        column = column[1:] + column[:1]

    # EXTR doubles without a carry chain of its own.
    below, even, odd = "xzr", column[0], column[1]
    for i in range(n):
        code += move("ld", [even, "x1"], "x0", 2 * i)
        code += [f"extr {odd}, x1, {even}, #63", f"extr {even}, {even}, {below}, #63"]
        code += [f"mul {low}, {a[i]}, {a[i]}", f"umulh {high}, {a[i]}, {a[i]}"]
        code += [f"{'adcs' if i else 'adds'} {even}, {even}, {low}"]
        code += [f"adcs {odd}, {odd}, {high}"]
        code += move("st", [even, odd], "x0", 2 * i) + ["mov x2, x1"]
        below = "x2"
    return code


def reduce(m: Modulus) -> list[str]:
    """Computes out[0:n] = t[0:2n] / R modulo p, and overwrites t.

    It skips the low words of p + 1 that are zero.
    """
    n, zeros = m.words, m.zeros
    assert n - zeros <= WIDEST
    factors = FREE[: n - zeros]
    body, high = rows(factors, "x1", n, "x1", zeros, True)
    code = [f"adrp x2, {m.label}", f"add x2, x2, :lo12:{m.label}"]
    code += move("ld", factors, "x2", 0) + body + move("ld", factors, "x1", n + zeros)
    for j, (register, addend) in enumerate(zip(high, factors)):
        code += [f"{'adcs' if j else 'adds'} {register}, {register}, {addend}"]
    low = [r for r in FREE if r not in high][:zeros]
    return code + move("ld", low, "x1", n) + move("st", low + high, "x0", 0)


def function(name: str, body: list[str]) -> list[str]:
    """Makes a function of `body`, saving the callee-saved registers that it uses."""
    saved = [r for r in CALLEE_SAVED if any(r in line for line in body)]
    frame = 16 * -(-len(saved) // 2)
    if frame:
        enter = [f"sub sp, sp, #{frame}", f".cfi_def_cfa_offset {frame}"]
        enter += move("st", saved, "sp", 0)
        enter += [f".cfi_rel_offset {r}, {8 * j}" for j, r in enumerate(saved)]
        leave = move("ld", saved, "sp", 0) + [f".cfi_restore {r}" for r in saved]
        body = enter + body + leave + [f"add sp, sp, #{frame}", ".cfi_def_cfa_offset 0"]
    return generator.function(f"isosign_arm64_{name}", body)


def routines(m: Modulus) -> list[str]:
    code = function(f"product_{m.bits}", product(m.words))
    code += function(f"square_{m.bits}", square(m.words))
    return code + function(f"reduce_{m.bits}", reduce(m))


if __name__ == "__main__":
    generator.write([], routines)
