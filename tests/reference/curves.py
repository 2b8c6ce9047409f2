"""The curve arithmetic of curves.gp, which PARI/GP carries out."""

import functools
import json
import subprocess
from pathlib import Path
from typing import Any

Fp2 = tuple[int, int]  # The real and the imaginary part.


class Curves:
    """Curves y² = x³ + Ax² + x, each given by A, for p = 2^a · 3^b − 1."""

    def __init__(self, a: int, b: int) -> None:
        # The process ends when its input closes, as it does when ours ends.
        self._gp = subprocess.Popen(
            ["gp", "-q", "-f", "-s", "64M", Path(__file__).with_suffix(".gp")],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        self._ask(f"set_prime({a}, {b}); start = [0, start_basis(2), start_basis(3)];0")

    # A changed signature repeats most of the questions that the original asked.
    @functools.cache
    def _ask(self, expression: str) -> Any:
        assert self._gp.stdin and self._gp.stdout
        failure = 'print("error: ", strjoin(strsplit(Str(cause), "\\n"), " "))'
        script = f"iferr(print(eval({json.dumps(expression)})), cause, {failure})"
        print(script, file=self._gp.stdin, flush=True)
        answer = self._gp.stdout.readline()
        if not answer or answer.startswith("error"):
            raise RuntimeError(f"PARI/GP failed on {expression}: {answer}")
        return json.loads(answer)

    def _test(self, template: str, curve: Fp2) -> bool:
        return bool(self._ask(template.format(f"element({list(curve)})")))

    def _element(self, expression: str) -> Fp2:
        real, imaginary = self._ask(f"parts({expression})")
        return real, imaginary

    def is_smooth(self, curve: Fp2) -> bool:
        return self._test("is_smooth({})", curve)

    def is_supersingular(self, curve: Fp2) -> bool:
        return self._test("is_supersingular({})", curve)

    def is_canonical(self, curve: Fp2) -> bool:
        return self._test("is_canonical({})", curve)

    def has_basis(self, curve: Fp2, ell: int) -> bool:
        return self._test(f"#torsion_basis({{}}, {ell})", curve)

    def j(self, curve: Fp2) -> Fp2:
        return self._element(f"curve(element({list(curve)})).j")

    def quotient_j(self, curve: Fp2, ell: int, index: int) -> Fp2:
        """j of the curve's quotient by its subgroup of that index."""
        a = f"element({list(curve)})"
        basis = f"torsion_basis({a}, {ell})"
        return self._element(f"quotient_j(curve({a}), {basis}, {ell}, {index})")

    def start_quotient_j(self, ell: int, index: int) -> Fp2:
        """The same for E0, which has bases of its own."""
        return self._element(f"quotient_j(curve(6), start[{ell}], {ell}, {index})")
