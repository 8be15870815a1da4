"""A move server for many games at once, with nothing but the standard library and one `fourline.Engine`.

    python examples/server.py 8000
    curl 'http://127.0.0.1:8000/move?position=4453&level=5'

That gives {"move": 2, "proven": false}, with the column counted from 0. The position is a list of moves or a FEN, and
`board=9x8` chooses another size. The port 0 is any that is free.
"""

import argparse
import contextlib
import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import fourline

MOVETIME = 0.2
# All the requests' threads share it. A low level never waits behind a long search.
ENGINE = fourline.Engine()


def choose_move(query: dict[str, str]) -> dict[str, object]:
    """Raises ValueError, with the cause, if the query is bad."""
    if "position" not in query:
        raise ValueError("give a position, such as position=4453; an empty one is the empty board")
    level = query.get("level", "10")
    if not level.isdecimal():
        raise ValueError(f"level must be from 1 to 10, not {level!r}")
    position = fourline.Position(query["position"], board=query.get("board", "7x6"))
    found = ENGINE.search(position, level=int(level), movetime=MOVETIME)
    return {"move": found.move, "proven": found.proven}


class Handler(BaseHTTPRequestHandler):
    # Connections stay open, and a reply's body is sent without waiting for the client to acknowledge its head.
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        try:
            url = urlsplit(self.path)
            if url.path == "/move":
                self.reply(200, choose_move(dict(parse_qsl(url.query, keep_blank_values=True))))
            else:
                self.reply(404, {"error": "the only path is /move"})
        except ValueError as error:
            self.reply(400, {"error": str(error)})

    def reply(self, status: int, answer: dict[str, object]) -> None:
        body = json.dumps(answer).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def handle(self) -> None:
        # A player may leave at any moment.
        with contextlib.suppress(ConnectionError):
            super().handle()

    def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
        """A line for each move would be too much."""


class Server(ThreadingHTTPServer):
    # By default only five clients can wait to connect, and the rest try again a second later.
    request_queue_size = 256


def main() -> None:
    parser = argparse.ArgumentParser(description="Serves Connect Four moves on this machine.")
    parser.add_argument("port", type=int)
    with Server(("127.0.0.1", parser.parse_args().port), Handler) as server, contextlib.suppress(KeyboardInterrupt):
        print(f"listening on http://127.0.0.1:{server.server_port}", flush=True)
        server.serve_forever()


if __name__ == "__main__":
    main()
