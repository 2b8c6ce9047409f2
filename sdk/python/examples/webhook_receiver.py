"""Verifies webhooks with no server. Usage: webhook_receiver.py PEM_FILE"""
from base64 import b64decode
from contextlib import suppress
from sys import argv
from wsgiref import simple_server, types
from isosign import Error, InvalidSignature, PublicKey


def app(request: types.WSGIEnvironment, respond: types.StartResponse) -> list[bytes]:
    global key
    status, size = "401 Unauthorized", request["CONTENT_LENGTH"] or "0"
    with suppress(Error, KeyError, OSError, ValueError):
        if request["REQUEST_METHOD"] == "POST" and 0 <= int(size) <= 1 << 20:
            body = request["wsgi.input"].read(int(size))
            signature = b64decode(request["HTTP_X_SIGNATURE"], validate=True)
            try:
                key.verify(body, signature, context=b"webhook")
            except InvalidSignature as error:  # The key may have been rotated.
                key = PublicKey.from_file(argv[1]) if error.unknown_key else key
                key.verify(body, signature, context=b"webhook")
            status = "204 No Content"
    respond(status, [])
    return []


key: PublicKey = PublicKey.from_file(argv[1])
server = simple_server.make_server("127.0.0.1", 0, app)
print(f"127.0.0.1:{server.server_port}", flush=True)
server.serve_forever()
