"""Stands in for `java … StanfordCoreNLPServer`: it speaks the server's protocol, and hangs each word on the next."""

import ast
import json
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlparse


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.answer(200, "pong")

    def do_POST(self):
        properties = ast.literal_eval(parse_qs(urlparse(self.path).query)["properties"][0])
        text = self.rfile.read(int(self.headers["Content-Length"])).decode()
        if "CRASH" in text or not properties["tokenize.whitespace"] == properties["ssplit.eolonly"] == "true":
            return self.answer(500, "java.lang.OutOfMemoryError")
        sentences = []
        for words in map(str.split, text.split("\n")):
            arcs = [{"dep": "ROOT", "governor": 0, "dependent": len(words)}]
            arcs += [{"dep": "nmod", "governor": i + 1, "dependent": i} for i in range(1, len(words))]
            sentences.append({"tokens": [{"word": word, "pos": "NN"} for word in words], "basicDependencies": arcs})
        self.answer(200, json.dumps({"sentences": sentences}))

    def answer(self, status, body):
        self.send_response(status)
        self.end_headers()
        self.wfile.write(body.encode())


if __name__ == "__main__":
    HTTPServer(("127.0.0.1", int(sys.argv[sys.argv.index("-port") + 1])), Handler).serve_forever()
