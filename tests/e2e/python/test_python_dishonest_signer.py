"""Both Python clients against a mock signer of chaum-p256 that tries to cheat."""

import hashlib
import socket
import threading

import pytest
from mock_replica import fail, in_turn
from support.chaum_verifier import GENERATOR, N, add, decode_point, hash_to_curve, times
from support.manual import prefixed

G = decode_point(bytes.fromhex(GENERATOR))
MESSAGE = b"offer 1"


def encode(*points):
    return b"".join(bytes([2 + y % 2]) + x.to_bytes(32, "big") for x, y in points)


# The private key and the signer's nonces are small, to keep the arithmetic short.
X, K, R = 7, 11, 13
Y = times(X, G)
PUBLIC_KEY = b"\1\2" + encode(Y)
M = hash_to_curve(prefixed([PUBLIC_KEY, b"", hashlib.sha512(MESSAGE).digest()], 1))
GENUINE, FORGED = encode(times(X, M)), encode(times(X + 1, M))


def negate(point):
    return decode_point(bytes([3 - point[1] % 2]) + encode(point)[1:])


def confirmation(signature):
    """The moves of an honest Confirm: a commitment, and the answer to a challenge."""
    return encode(times(K, G), times(K, M)), lambda c: [K + c * X]


def disavowal(signature):
    """The moves of an honest Disavow. Where C would be the identity, it is made up."""
    s = decode_point(signature)
    difference = times(R, add(times(X, M), negate(s))) or G
    a, b = add(times(K, G), negate(Y)), add(times(K, M), negate(s))
    return encode(difference, a, b), lambda c: [K + c * X * R, 1 + c * R]


def disavowal_with_the_identity(signature):
    """This satisfies both equations for a genuine signature, if C is let through."""
    commitment, answer = disavowal(signature)
    return bytes(33) + commitment[33:], answer


class Signer:
    """Makes the handlers of a mock signer, and notes the challenges that it sees."""

    def __init__(self, pb):
        # The replies of Confirm and Disavow have the same fields.
        self.reply, self.challenges = pb.ConfirmResponse, []

    def proves(self, moves, then=lambda *call: None):
        def handle(requests, context):
            commitment, answer = moves(next(requests).claim.signature)
            yield self.reply(commitment={"commitment": commitment})
            self.challenges.append(int.from_bytes(next(requests).opening.challenge))
            scalars = answer(self.challenges[-1])
            response = b"".join((z % N).to_bytes(32, "big") for z in scalars)
            yield self.reply(response={"response": response})
            then(requests, context)

        return handle

    def learns_the_challenge(self, failure):
        def handle(requests, context):
            yield self.reply(commitment={"commitment": encode(G, G)})
            next(requests)
            self.challenges.append(int.from_bytes(next(requests).opening.challenge))
            failure(requests, context)

        return handle

    def forgery_for_the_last_challenge(self, signature):
        """This passes for any signature, if the verifier repeats its challenge."""
        c, s = self.challenges[-1], decode_point(signature)
        a, b = add(G, times(-c, Y)), add(M, times(-c, s))
        return encode(a, b), lambda c: [1]

    def sends(self, *moves):
        def handle(requests, context):
            next(requests)
            yield from (self.reply(**{move: {}}) for move in moves)

        return handle


@pytest.fixture
def signer(pb):
    return Signer(pb)


@pytest.fixture
def key(isosign):
    return isosign.PublicKey.from_bytes(PUBLIC_KEY)


@pytest.fixture
def ask(start_replica, new_client, key):
    """ask(claim, signature, *handlers) gives the result, and the number of calls."""

    def ask(claim, signature, *handlers, key=key):
        replica = start_replica(**{claim.title(): in_turn(*handlers)})
        request = getattr(new_client(replica.address), claim)
        result = request("k", key, MESSAGE, signature)
        assert bool(result) is result.holds is (result.outcome == "proved")
        return result.outcome, len(replica.requests)

    return ask


def test_the_mock_signer_proves_true_claims(ask, signer):
    assert ask("confirm", GENUINE, signer.proves(confirmation)) == ("proved", 1)
    assert ask("disavow", FORGED, signer.proves(disavowal)) == ("proved", 1)


@pytest.mark.parametrize(
    "claim, signature, moves",
    [
        ("confirm", FORGED, confirmation),
        ("disavow", GENUINE, disavowal),
        ("disavow", GENUINE, disavowal_with_the_identity),
    ],
    ids=["a forgery confirmed", "a signature disavowed", "the identity"],
)
def test_a_wrong_proof_is_caught_and_not_retried(ask, signer, claim, signature, moves):
    handler = signer.proves(moves, then=fail("UNAVAILABLE"))
    assert ask(claim, signature, handler) == ("wrong_proof", 1)


@pytest.mark.parametrize(
    "text",
    ["it went wrong", "connections to all backends failing: backend unhealthy"],
)
def test_a_retry_has_a_new_challenge(ask, signer, text):
    spy = signer.learns_the_challenge(fail("UNAVAILABLE", text))
    forger = signer.proves(signer.forgery_for_the_last_challenge)
    assert ask("confirm", FORGED, spy, forger) == ("wrong_proof", 2)
    assert len(set(signer.challenges)) == 2


def test_moves_out_of_order_are_a_wrong_proof(ask, signer):
    assert ask("confirm", GENUINE, signer.sends("declined")) == ("declined", 1)
    for moves in [
        [],
        ["response"],
        ["commitment"],
        ["commitment", "declined"],
        ["declined", "commitment"],
        ["commitment", "response", "response"],
    ]:
        assert ask("confirm", GENUINE, signer.sends(*moves)) == ("wrong_proof", 1)


def test_a_signer_that_does_not_wait_cannot_hang_the_client(
    start_replica, new_client, signer, key
):
    """The opening races with the end of the call, while a reply is still unread."""
    replica = start_replica(Confirm=signer.sends("commitment", "response"))
    client = new_client(replica.address, timeout=10)
    outcomes = {client.confirm("k", key, MESSAGE, FORGED).outcome for _ in range(100)}
    assert outcomes == {"wrong_proof"}


def test_a_cheat_cannot_hide_among_versions(isosign, ask, signer, key):
    thrice = isosign.PublicKey.from_pem(key.to_pem() * 3)
    cheat = signer.proves(confirmation)
    handlers = [signer.sends("declined"), cheat, fail("NOT_FOUND")]
    assert ask("confirm", FORGED, *handlers, key=thrice) == ("wrong_proof", 3)
    honest = signer.proves(disavowal)
    with pytest.raises(isosign.NotFound):
        ask("disavow", FORGED, honest, fail("NOT_FOUND"), honest, key=thrice)


def test_a_silent_or_absent_signer_gives_no_result(
    isosign, start_replica, new_client, key
):
    def only_listen(requests, context):
        list(requests)
        yield from ()

    replica = start_replica(Disavow=only_listen)
    with pytest.raises(isosign.DeadlineExceeded):
        new_client(replica.address).disavow("k", key, MESSAGE, FORGED, timeout=0.3)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        client = new_client(f"127.0.0.1:{closed.getsockname()[1]}")
        with pytest.raises(isosign.Unavailable, match="connection refused"):
            client.disavow("k", key, MESSAGE, FORGED)


def test_the_event_loop_does_none_of_the_arithmetic(isosign, ask, signer, monkeypatch):
    threads = []

    def spy_on(method):
        def call(*arguments, **options):
            threads.append(threading.current_thread().name)
            return method(*arguments, **options)

        return call

    for name in ["__init__", "receive_commitment", "receive_response"]:
        method = getattr(isosign.ProofCheck, name)
        monkeypatch.setattr(isosign.ProofCheck, name, spy_on(method))
    assert ask("confirm", GENUINE, signer.proves(confirmation)) == ("proved", 1)
    assert len(threads) == 3 and "event loop" not in threads
