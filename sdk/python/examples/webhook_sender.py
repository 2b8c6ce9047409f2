"""Signs and posts each line of input. Usage: webhook_sender.py KEY_NAME URL"""

import base64
import sys
import urllib.error
import urllib.request

import isosign

key_name, url = sys.argv[1:]
# ISOSIGN_SERVER and ISOSIGN_TLS_* say how to connect, as they do for the CLI.
with isosign.Client.from_env() as client:
    for line in sys.stdin.buffer:
        body = line.removesuffix(b"\n")
        signature = client.sign(key_name, body, context=b"webhook").signature
        headers = {"X-Signature": base64.b64encode(signature).decode()}
        request = urllib.request.Request(url, body, headers)
        try:
            response = urllib.request.urlopen(request, timeout=30)
        except urllib.error.HTTPError as refusal:
            response = refusal
        with response:
            print(response.status, flush=True)
