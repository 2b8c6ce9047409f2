"""A verifier of sius-p764, from sius.md and formats.md in docs/specifications."""

from support.manual import bit, split, xof
from support.manual_curves import Prime, combine, curve_of, j_invariant, require

NAME = "sius-p764"
PRIME = Prime(250, 163, 110)
BITS = 764
ROUNDS = 128
FP2_SIZE = 2 * PRIME.size


def scalar(ell, purpose, *fields):
    x = int.from_bytes(xof(NAME, purpose, fields, 64), "little")
    return x * PRIME.order[ell] >> 512


def decode_signature(data):
    require(len(data) == 573, "a wrong length")
    packed = int.from_bytes(data, "little")
    return PRIME.elements([(packed >> BITS * i) % 2**BITS for i in range(6)])


class Verifier:
    """Checks the signer's moves in one manual.Proof, or raises ValueError."""

    def __init__(self, proof):
        require(proof.public_key[:2] == b"\1\3", "not a sius-p764 key")
        self.proof = proof
        self.key = PRIME.decode(proof.public_key[2:], 3)
        self.signature = decode_signature(proof.signature)
        PRIME.require_basis(5, self.key)
        PRIME.require_basis(5, self.signature)
        self.statement = [proof.public_key, proof.context, proof.digest]
        self.k_m = combine(PRIME.basis(3), scalar(3, "message", *self.statement))

    def check(self, commitment, response, rounds=range(ROUNDS)):
        commitments = split(PRIME.decode(commitment, 5 * ROUNDS), 5)
        bits = [bit(self.proof.challenge, i) for i in range(ROUNDS)]
        sizes = [FP2_SIZE if b else 32 for b in bits]
        require(len(response) == sum(sizes), "a wrong length")
        for i in rounds:
            start = sum(sizes[:i])
            answer = response[start:][: sizes[i]]
            if bits[i]:
                self._check_kernel(*PRIME.decode(answer, 1), *commitments[i])
            else:
                self._check_seed(i, answer, *commitments[i])

    def _check_seed(self, i, seed, e_c, k_m, j_ac, j_mc, j_amc):
        proof = self.proof
        fields = [seed, i, proof.commitment(NAME), *self.statement, proof.signature]
        k = scalar(5, "blinding", *fields)
        walked = PRIME.quotient(PRIME.e0, 5, combine(PRIME.basis(5), k), self.k_m)
        require(walked == (e_c, k_m), "E_C or the message's kernel")
        require(PRIME.leads_to(e_c, 3, k_m) == j_mc, "E_MC")
        from_key, from_signature = (
            PRIME.leads_to(curve_of(basis), 5, combine(basis, k))
            for basis in (self.key, self.signature)
        )
        require(from_key == j_ac, "E_AC")
        require((from_signature == j_amc) == (proof.operation == "confirm"), "E_AMC")

    def _check_kernel(self, k_a, e_c, k_m, j_ac, j_mc, j_amc):
        e_mc, image = PRIME.quotient(e_c, 3, k_m, k_a)
        require(j_invariant(e_mc) == j_mc, "E_MC")
        require(PRIME.leads_to(e_c, 2, k_a) == j_ac, "E_AC")
        require(PRIME.leads_to(e_mc, 2, image) == j_amc, "E_AMC")
