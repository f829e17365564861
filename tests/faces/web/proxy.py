"""Bad Wi-Fi, on loopback: a proxy before one table that can drop or swallow its traffic."""

import socket
import threading
from contextlib import suppress

LOOPBACK = "127.0.0.1"


class Proxy:
    """`fault` is given each piece of traffic, and says what befalls it.

    It gets the connection's latest request line, and whether the piece is on its way to the
    table. "drop" breaks the connection. "swallow" leaves it open, and silent for good.
    "hold" keeps an answer back until its last chunk, as some tunnels do.
    """

    def __init__(self, port):
        self.fault, self.swallowed = lambda request, upward: None, []
        self._port, self._sockets = port, []
        self._listener = socket.create_server((LOOPBACK, 0))
        self.port = self._listener.getsockname()[1]

    def __enter__(self):
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *failure):
        self._close(self._listener, *self._sockets)

    def link(self, link):
        return link.replace(f":{self._port}/", f":{self.port}/")

    def mend(self):
        self.fault = lambda request, upward: None

    def once(self, fault, when):
        """The next piece for which `when` holds, and no other."""
        left = [fault]
        self.fault = lambda *piece: left.pop() if left and when(*piece) else None
        return left

    def deliver_late(self):
        """Send the table what was swallowed on its way there, and give each answer's status."""
        for request in self.swallowed:
            with socket.create_connection((LOOPBACK, self._port)) as table:
                table.sendall(request)
                yield int(table.makefile("rb").readline().split()[1])

    def _accept(self):
        with suppress(OSError):
            while True:
                phone = self._listener.accept()[0]
                table = socket.create_connection((LOOPBACK, self._port))
                self._sockets += [phone, table]
                line = {"request": "", "dead": False, "lost": bytearray()}
                for way in ((phone, table, line, True), (table, phone, line, False)):
                    threading.Thread(target=self._pump, args=way, daemon=True).start()

    def _pump(self, source, sink, line, upward):
        held = b""
        with suppress(OSError):
            while piece := source.recv(65536):
                if upward and piece.startswith((b"GET ", b"POST ")):
                    line["request"] = piece.partition(b"\r\n")[0].decode()
                fault = None if line["dead"] else self.fault(line["request"], upward)
                if fault == "drop":
                    break
                if fault == "swallow":
                    line["dead"] = True
                    if upward:
                        self.swallowed.append(line["lost"])
                if fault == "hold" and not (held + piece).endswith(b"\r\n0\r\n\r\n"):
                    held += piece
                elif not line["dead"]:
                    sink.sendall(held + piece)
                    held = b""
                elif upward:
                    line["lost"] += piece
        if not line["dead"]:
            self._close(source, sink)

    def _close(self, *sockets):
        for each in sockets:
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
            each.close()
