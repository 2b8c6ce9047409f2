"""What the tests of isosign-load share: the program, and a server that lies."""

import json
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from html.parser import HTMLParser

import grpc

PATIENCE = 120


def create_keys(api, server, **algorithms):
    keys = api.KeyServiceStub(server.channel())
    for name, algorithm in algorithms.items():
        keys.CreateKey(api.CreateKeyRequest(key_name=name, algorithm=algorithm))


class Load:
    """A run of isosign-load, with its JSON on standard output."""

    def __init__(self, bin_dir, address, flags, *more):
        self.process = subprocess.Popen(
            [bin_dir / "isosign-load", "--server", address, "--json", "-"]
            + flags.split()
            + list(more),
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )

    def finish(self):
        try:
            output, self.text = self.process.communicate(timeout=PATIENCE)
        finally:
            self.process.kill()
        self.code = self.process.returncode
        self.report = json.loads(output) if output else None
        return self


def run_load(*arguments):
    return Load(*arguments).finish()


@contextmanager
def serving(api, servicer):
    """Gives the address of `servicer`, as a SignerService on loopback."""
    server = grpc.server(ThreadPoolExecutor(16))
    api.add_SignerServiceServicer_to_server(servicer, server)
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    try:
        yield f"127.0.0.1:{port}"
    finally:
        server.stop(0).wait()


def tampering_proxy(api, server, **tamper):
    """Serves a SignerService that relays to `server`.

    Each keyword names an RPC, and is a function of (reply, context) that may change
    every reply to it, wait, or abort the call.
    """
    stub = api.SignerServiceStub(server.channel())

    def changed(name, reply, context):
        if name in tamper:
            tamper[name](reply, context)
        return reply

    class Proxy:
        def __getattr__(self, name):
            def unary(request, context):
                return changed(name, getattr(stub, name)(request), context)

            def stream(requests, context):
                for reply in getattr(stub, name)(requests, timeout=PATIENCE):
                    yield changed(name, reply, context)

            return stream if name in ("Confirm", "Disavow") else unary

    return serving(api, Proxy())


class Page(HTMLParser):
    """The tags, attribute names, text and plot titles of an HTML file."""

    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.text, self.plots = set(), set(), "", []
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes |= {name for name, _ in attributes}
        if tag == "svg":
            self.plots.append(dict(attributes)["aria-label"])

    def handle_data(self, data):
        self.text += data
