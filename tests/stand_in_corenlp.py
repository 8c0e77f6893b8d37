"""Stands in for `java … StanfordCoreNLPServer`: it speaks the server's protocol, and hangs each word on the next.

Like the real one, it keeps a key file in the temporary folder, prints each request unless it is quiet, takes *NL* for
no word, and fails a whole request on any error. The word CRASH is such an error, and DIE ends the server.
"""

import ast
import json
import os
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlparse


def option(name):
    return sys.argv[sys.argv.index(name) + 1] if name in sys.argv else ""


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.answer(200, "pong")

    def do_POST(self):
        properties = ast.literal_eval(parse_qs(urlparse(self.path).query)["properties"][0])
        text = self.rfile.read(int(self.headers["Content-Length"])).decode()
        if option("-quiet").lower() != "true":
            print(text, flush=True)
        if "DIE" in text:
            os._exit(1)
        if os.environ.get("STAND_IN_LACKS_MODELS"):
            return self.answer(500, "Unable to open english_UD.gz")
        if "CRASH" in text or not properties["tokenize.whitespace"] == properties["ssplit.eolonly"] == "true":
            return self.answer(500, "java.lang.OutOfMemoryError")
        sentences = []
        for words in map(str.split, text.replace("*NL*", "").split("\n")):
            arcs = [{"dep": "ROOT", "governor": 0, "dependent": len(words)}]
            arcs += [{"dep": "nmod", "governor": i + 1, "dependent": i} for i in range(1, len(words))]
            sentences.append({"tokens": [{"word": word, "pos": "NN"} for word in words], "basicDependencies": arcs})
        self.answer(200, json.dumps({"sentences": sentences}))

    def answer(self, status, body):
        self.send_response(status)
        self.end_headers()
        self.wfile.write(body.encode())


if __name__ == "__main__":
    key = Path(os.environ["TMPDIR"], f"corenlp.shutdown.{option('-server_id')}".rstrip("."))
    key.unlink(missing_ok=True)
    key.write_text("key")
    HTTPServer(("127.0.0.1", int(option("-port"))), Handler).serve_forever()
