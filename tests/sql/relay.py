"""Stands between the command and the tests' server, to count round trips and to step in."""

import contextlib
import select
import socket
import threading


class Relay:
    """`on_request` gets what the client sends, before the server does. `on_reply` gets the number
    of bytes passed back so far, and may return "cut" or "stall"."""

    def __init__(self, port, on_request=None, on_reply=None):
        self.target = port
        self.on_request = on_request or (lambda data: None)
        self.on_reply = on_reply or (lambda total: None)
        self.connections = 0
        self.round_trips = 0
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.port = self.listener.getsockname()[1]
        self.thread = threading.Thread(target=self.serve)

    def __enter__(self):
        self.thread.start()
        return self

    def __exit__(self, *_):
        self.listener.shutdown(socket.SHUT_RDWR)
        self.thread.join()
        self.listener.close()

    def serve(self):
        while True:
            try:
                client, _ = self.listener.accept()
            except OSError:
                return
            self.connections += 1
            with (
                client,
                socket.create_connection(("127.0.0.1", self.target)) as server,
                contextlib.suppress(ConnectionError),
            ):
                self.relay(client, server)

    def relay(self, client, server):
        total, asked = 0, False
        while True:
            ready = select.select([client, server], [], [])[0][0]
            data = ready.recv(1 << 16)
            if not data:
                return
            if ready is client:
                self.on_request(data)
                server.sendall(data)
                asked = True
                continue
            self.round_trips += asked
            asked = False
            verdict = self.on_reply(total)
            if verdict == "stall":
                client.recv(1)
            if verdict:
                return
            total += len(data)
            client.sendall(data)
