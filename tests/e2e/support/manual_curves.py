"""The curves and isogenies of docs/specifications/formats.md, on Python's integers.

It shares no code with the C++. A curve is its coefficient A. A point is its x, or
(X, Z) on the way through a ladder or a walk. Bad values raise ValueError.
"""

import functools
import itertools

from support.manual import split


def require(condition, what):
    if not condition:
        raise ValueError(what)


def field(p):
    """The class of the elements of Fp². An int may stand on the right."""

    class Fp2:
        def __init__(self, real, imag=0):
            self.real, self.imag = real % p, imag % p

        def __add__(self, y):
            return Fp2(self.real + y.real, self.imag + y.imag)

        def __sub__(self, y):
            return Fp2(self.real - y.real, self.imag - y.imag)

        def __mul__(self, y):
            a, b, c, d = self.real, self.imag, y.real, y.imag
            return Fp2(a * c - b * d, a * d + b * c)

        def __truediv__(self, y):
            return self * Fp2(y.real, -y.imag) * pow(y.real**2 + y.imag**2, -1, p)

        def __pow__(self, n):
            if n == 1:
                return self
            half = (self * self) ** (n // 2)
            return half * self if n % 2 else half

        def __eq__(self, y):
            return (self.real, self.imag) == (y.real, y.imag)

        def __lt__(self, y):
            return (self.real, self.imag) < (y.real, y.imag)

        def sqrt(self):
            """Of a square, for p = 3 mod 4."""
            norm = pow(self.real**2 + self.imag**2, (p + 1) // 4, p)
            for n in (norm, -norm):
                root = pow((self.real + n) * (p + 1) // 2, (p + 1) // 4, p)
                y = Fp2(root, self.imag * pow(2 * root, p - 2, p))
                if y * y == self:
                    return y
            return Fp2(0, pow(-self.real, (p + 1) // 4, p))

    return Fp2


def j_invariant(a):
    return (a * a - 3) ** 3 * 256 / (a * a - 4)


def curve_of(basis):
    p, q, r = basis
    return (p * q + p * r + q * r - 1) ** 2 / (p * q * r * 4) - p - q - r


def lift(x):
    return x, type(x)(1)


def affine(point):
    return point[0] / point[1]


def double(a, point):
    x, z = point
    xx, zz, xz = x * x, z * z, x * z
    return (xx - zz) ** 2, xz * (xx + a * xz + zz) * 4


def add(first, second, difference):
    (x1, z1), (x2, z2), (x, z) = first, second, difference
    return z * (x1 * x2 - z1 * z2) ** 2, x * (x1 * z2 - z1 * x2) ** 2


def times(a, k, point):
    """For k ≥ 1. An odd factor turns (0, 0) and the identity into X = Z = 0."""
    while k % 2 == 0:
        point, k = double(a, point), k // 2
    low, high = point, double(a, point)
    for digit in bin(k)[3:]:
        middle = add(low, high, point)
        if digit == "1":
            low, high = middle, double(a, high)
        else:
            low, high = double(a, low), middle
    return low


def combine(basis, k):
    """x(P + [k]Q)."""
    a = curve_of(basis)
    total, power, difference = map(lift, basis)
    for digit in reversed(bin(k)[2:]):
        if digit == "1":
            total = add(total, power, difference)
        else:
            difference = add(difference, power, total)
        power = double(a, power)
    return affine(total)


def step(a, degree, kernel):
    """A row of the table of isogenies: A′, and the map of points."""
    t = affine(kernel)
    roots = [t]
    if degree == 3:
        a = (a * t - t * t * 6 + 6) * t
    elif degree == 4:
        a = t**4 * 4 - 2
    else:
        roots.append(u := affine(double(a, kernel)))
        a = (a - (t + u - (t + u) / (t * u)) * 6) * (t * u) ** 2

    def image(point):
        x, z = top, bottom = point
        for root in roots:
            top, bottom = top * (x * root - z) ** 2, bottom * (x - root * z) ** 2
        if degree == 4:
            top *= t * z * 2 - x * t * t - x
            bottom *= x * t * 2 - t * t * z - z
        return top, bottom

    return a, image


def walk(a, degree, length, kernel, points):
    """The codomain, and the images of the points. Halves the walk recursively."""
    if length == 1:
        a, image = step(a, degree, kernel)
        return a, [image(point) for point in points]
    rest = length // 2
    first = times(a, degree**rest, kernel)
    a, (kernel, *points) = walk(a, degree, length - rest, first, [kernel, *points])
    return walk(a, degree, rest, kernel, points)


class Prime:
    """p = 2^a · 3^b · 5^c − 1, for an even a. `ell` is 2, 3 or 5."""

    def __init__(self, a, b, c=0):
        self.exponent = {2: a, 3: b, 5: c}
        self.order = {ell: ell**e for ell, e in self.exponent.items()}
        self.p = 2**a * 3**b * 5**c - 1
        self.size = (self.p.bit_length() + 7) // 8
        self.fp2 = field(self.p)
        self.e0 = self.fp2(6)

    def elements(self, numbers):
        require(all(n < self.p for n in numbers), "an unreduced element")
        return [self.fp2(*pair) for pair in split(numbers, 2)]

    def decode(self, data, count):
        require(len(data) == 2 * count * self.size, "a wrong length")
        parts = split(data, self.size)
        return self.elements([int.from_bytes(part, "little") for part in parts])

    def base(self, ell, point, a):
        """x([ℓ^(e−1)]P) if P has order exactly ℓ^e, or else None."""
        point = times(a, self.order[ell] // ell, point)
        x, z = times(a, ell, point)
        return affine(point) if point[1] != 0 and z == 0 and x != 0 else None

    def require_basis(self, ell, basis):
        a = curve_of(basis)
        require(a * a != 4, "a singular curve")
        p, q = (self.base(ell, lift(x), a) for x in basis[:2])
        require(p and q, "a point of the wrong order")
        if ell == 2:
            require(p != 0 and q == 0, "Q is not alone above (0, 0)")
        else:
            require(p not in (q, affine(double(a, lift(q)))), "dependent points")

    def quotient(self, a, ell, kernel, *points):
        """The codomain, then the images of the points."""
        require(a * a != 4, "a singular curve")
        base = self.base(ell, lift(kernel), a)
        require(base and base != 0, "a kernel of the wrong order, or above (0, 0)")
        degree, length = ell, self.exponent[ell]
        if ell == 2:
            degree, length = 4, length // 2
        a, points = walk(a, degree, length, lift(kernel), [lift(x) for x in points])
        return a, *map(affine, points)

    def leads_to(self, a, ell, kernel):
        return j_invariant(self.quotient(a, ell, kernel)[0])

    def _generator(self, ell, is_q):
        p = self.p
        cofactor = (p + 1) // self.order[ell] // (1 if ell == 2 else 2)
        for k in itertools.count(1):
            if ell != 2 and (pow(k**3 + 6 * k * k + k, p // 2, p) != 1) != is_q:
                continue
            point = times(self.e0, cofactor, lift(self.fp2(k, ell == 2)))
            base = self.base(ell, point, self.e0)
            if base and (ell != 2 or (base == 0) == is_q):
                return affine(point)

    @functools.cache
    def basis(self, ell):
        """E0's. x(P ± Q) are the roots of (p − q)²x² − 2mx + (pq − 1)²."""
        p, q = self._generator(ell, False), self._generator(ell, True)
        m = (p * q + 1) * (p + q) + self.e0 * p * q * 2
        root = (m * m - ((p - q) * (p * q - 1)) ** 2).sqrt()
        return p, q, max((m + root) / (p - q) ** 2, (m - root) / (p - q) ** 2)
