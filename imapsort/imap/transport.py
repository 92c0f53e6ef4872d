"""IMAPClient on a connection whose unread input we can see, which IDLE depends on.

Everything that leans on imaplib's private parts is here or in `Session._raw`.
"""

import imaplib
import socket
import ssl

from imapclient import IMAPClient

_MAX_LINE = 1_000_000


class Transport(imaplib.IMAP4):
    def __init__(self, host: str, port: int, tls: ssl.SSLContext | None, timeout: float) -> None:
        self._tls = tls
        self._unread = bytearray()
        super().__init__(host, port, timeout)
        # Folder names go back byte for byte, even those that break the encoding rules.
        self._encoding = "latin-1"

    def _create_socket(self, timeout: float) -> socket.socket:
        plain = socket.create_connection((self.host, self.port), timeout)
        plain.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return self._tls.wrap_socket(plain, server_hostname=self.host) if self._tls else plain

    def _get_capabilities(self) -> None:
        # imaplib calls this straight after STARTTLS: drop what came before the handshake.
        self._unread.clear()
        super()._get_capabilities()  # type: ignore[misc]

    def read(self, size: int) -> bytes:
        while len(self._unread) < size:
            self._receive()
        data = bytes(self._unread[:size])
        del self._unread[:size]
        return data

    def readline(self) -> bytes:
        while (end := self._unread.find(b"\n")) < 0:
            if len(self._unread) > _MAX_LINE:
                raise self.abort("the server sent an endless line")
            self._receive()
        return self.read(end + 1)

    def has_input(self) -> bool:
        """Never blocks. A readable socket alone may hold only TLS housekeeping."""
        if not self._unread:
            timeout = self.sock.gettimeout()
            self.sock.setblocking(False)
            try:
                self._receive()
            except (ssl.SSLWantReadError, BlockingIOError):
                return False
            finally:
                self.sock.settimeout(timeout)
        return True

    def _receive(self) -> None:
        chunk = self.sock.recv(65536)
        if not chunk:
            raise self.abort("the server closed the connection")
        self._unread += chunk


class Client(IMAPClient):  # type: ignore[misc]
    def __init__(self, host: str, port: int, tls: ssl.SSLContext | None, timeout: float) -> None:
        self.transport = Transport(host, port, tls, timeout)
        super().__init__(host, port, ssl=tls is not None, timeout=timeout)
        self.folder_encode = False
        self.transport.debug = 0  # its log holds whole messages, and costs time

    def _create_IMAP4(self) -> Transport:  # noqa: N802
        return self.transport
