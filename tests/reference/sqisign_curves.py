"""The field and the curves of the second verifier of SQIsign.

This follows the section "Conventions" of docs/specifications/sqisign.md.
"""

from __future__ import annotations

from typing import NamedTuple


class Fp2:
    """The element re + im·i modulo p. Integers mix with it in arithmetic."""

    __slots__ = ("p", "re", "im")

    def __init__(self, p: int, re: int, im: int = 0) -> None:
        self.p, self.re, self.im = p, re % p, im % p

    def lift(self, other: Fp2 | int) -> Fp2:
        return other if isinstance(other, Fp2) else Fp2(self.p, other)

    def __bool__(self) -> bool:
        return bool(self.re or self.im)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Fp2 | int) and not self - other

    def __neg__(self) -> Fp2:
        return Fp2(self.p, -self.re, -self.im)

    def __add__(self, other: Fp2 | int) -> Fp2:
        other = self.lift(other)
        return Fp2(self.p, self.re + other.re, self.im + other.im)

    def __sub__(self, other: Fp2 | int) -> Fp2:
        other = self.lift(other)
        return Fp2(self.p, self.re - other.re, self.im - other.im)

    def __mul__(self, other: Fp2 | int) -> Fp2:
        other = self.lift(other)
        a, b, c, d = self.re, self.im, other.re, other.im
        return Fp2(self.p, a * c - b * d, a * d + b * c)

    __radd__, __rmul__ = __add__, __mul__

    def __pow__(self, exponent: int) -> Fp2:
        """A small positive power."""
        return self if exponent == 1 else self * self ** (exponent - 1)

    def __truediv__(self, other: Fp2) -> Fp2:
        return self * other.conj() * pow(other.re**2 + other.im**2, -1, self.p)

    def conj(self) -> Fp2:
        return Fp2(self.p, self.re, -self.im)

    def sqrt(self) -> Fp2:
        """The manual's choice of root. It is also defined where there is no root."""
        p, a, b = self.p, self.re, self.im
        d = pow(a * a + b * b, (p + 1) // 4, p) if b else a
        t = 2 * (a + d)
        u = pow(t, (p - 3) // 4, p)
        r, s = (a + d) * u, b * u
        return Fp2(p, r, s) if (4 * r * r - t) % p == 0 else Fp2(p, s, -r)


class Point(NamedTuple):
    """An x-coordinate (X : Z)."""

    x: Fp2
    z: Fp2

    def same(self, other: Point) -> bool:
        return self.x * other.z == self.z * other.x


class Basis(NamedTuple):
    p: Point
    q: Point
    p_minus_q: Point


def greatest_model(x: Fp2, z: Fp2) -> Fp2 | None:
    """The greatest of the six coefficients, or None if a denominator is zero."""
    iz = Fp2(z.p, 0, 1) * z
    models = []
    for a, b in (x, z), (x + z, x - z), (x + iz, x - iz):
        if a**4 == b**4:
            return None
        model = 2 * (a**4 + b**4) / (b**4 - a**4)
        models += [model, -model]
    return max(models, key=lambda model: (model.im, model.re))


def add(p: Point, q: Point, difference: Point) -> Point:
    return Point(
        difference.z * (p.x * q.x - p.z * q.z) ** 2,
        difference.x * (p.x * q.z - p.z * q.x) ** 2,
    )


class Curve:
    """The curve y² = x³ + Ax² + x."""

    def __init__(self, a: Fp2) -> None:
        self.a = a
        self.identity = Point(a.lift(1), a.lift(0))

    def double(self, point: Point, times: int = 1) -> Point:
        x, z = point
        for _ in range(times):
            xx, xz, zz = x * x, x * z, z * z
            x, z = (xx - zz) ** 2, 4 * xz * (xx + self.a * xz + zz)
        return Point(x, z)

    def has_order_2(self, point: Point) -> bool:
        return bool(point.z) and not self.double(point).z

    def multiply(self, k: int, point: Point) -> Point:
        """[k]P, by Montgomery's ladder."""
        low, high = self.identity, point
        for bit in f"{k:b}":
            if bit == "1":
                low, high = add(low, high, point), self.double(high)
            else:
                low, high = self.double(low), add(low, high, point)
        return low

    def p_plus_multiple(self, basis: Basis, k: int) -> Point:
        """P + [k]Q, by the three-point ladder."""
        p, q, p_minus_q = basis
        for bit in reversed(f"{k:b}"):
            if bit == "1":
                p = add(p, q, p_minus_q)
            else:
                p_minus_q = add(p_minus_q, q, p)
            q = self.double(q)
        return p

    def combine(self, basis: Basis, m: int, n: int) -> Point:
        """[m]P + [n]Q. None of P, Q and P + Q may have a coordinate that is zero.

        With m' and n' the bits read so far, square[i, j] is [m' + i]P + [n' + j]Q.
        Each corner of the next square is the sum of two corners of this one.
        """
        unit = {(0, 0): self.identity, (1, 0): basis.p, (0, 1): basis.q}
        unit[1, 1] = add(*basis)

        def corner(square: dict[tuple[int, int], Point], u: int, v: int) -> Point:
            low, high = square[u // 2, v // 2], square[(u + 1) // 2, (v + 1) // 2]
            if u % 2 == v % 2 == 0:
                return self.double(low)
            return add(low, high, unit[u % 2, v % 2])

        square = unit
        for k in reversed(range(max(m, n).bit_length())):
            u, v = m >> k & 1, n >> k & 1
            square = {(i, j): corner(square, u + i, v + j) for i, j in unit}
        return square[0, 0]

    def difference(self, r: Point, s: Point) -> Point:
        """The manual's choice between R + S and R − S."""
        w = r.x * s.z - r.z * s.x
        xx, zz, scale = r.x * s.x, r.z * s.z, w.conj() ** 2
        bxx = scale * (xx - zz) ** 2
        bxz = scale * ((xx + zz) * (r.x * s.z + r.z * s.x) + 2 * self.a * xx * zz)
        bzz = scale * w**2
        return Point(bxz - (bxz**2 - bxx * bzz).sqrt(), bzz)

    def hinted_basis(self, hint: int, n: int) -> Basis:
        """The basis of the 2^n-torsion that the byte `hint` names."""
        a, (h, s) = self.a, divmod(hint, 2)
        x = -a / Fp2(a.p, 1, h) if s else h * a
        first, second = (
            self.multiply((a.p + 1) >> n, Point(start, a.lift(1)))
            for start in (x, -x - a)
        )
        return Basis(first, self.difference(first, second), second)
