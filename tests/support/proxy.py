"""Stands between imapsort and a real server: to watch, to cut the line, and to act a provider."""

import asyncio
import contextlib
import re
import ssl
import threading

from tests.support.servers import HOST


class CutError(Exception):
    """Raised by a hook to drop the connection."""


class Proxy:
    """Hooks get commands without their tag.

    `on_command(command)` may return an answer to give in the server's place, with TAG for the tag.
    `rewrite(command)` returns the command to pass on.
    `on_response(command, response)` returns the response to pass on, literals included.
    """

    def __init__(self, server, certificate=None):
        self.commands = []
        self.silent = False
        self.behave()
        self._server = server
        self._clients = set()
        self._tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        self._tls.load_cert_chain(certificate or server.folder / "server.pem")

    def behave(self):
        self.on_command = lambda command: None
        self.rewrite = lambda command: command
        self.on_response = lambda command, response: response

    def __enter__(self):
        self._loop = asyncio.new_event_loop()
        self._loop.set_exception_handler(lambda *_: None)
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self._listener = self._call(asyncio.start_server(self._relay, HOST, 0, ssl=self._tls))
        self.port = self._listener.sockets[0].getsockname()[1]
        return self

    def __exit__(self, *_):
        self._call(self._shut_down())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def sent(self, pattern):
        return [command for command in self.commands if re.match(pattern, command)]

    def hang_up(self, last_words=b""):
        async def on_everyone():
            for client in self._clients:
                client.write(last_words)
                client.close()

        self._call(on_everyone())

    def _call(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result(30)

    async def _shut_down(self):
        self._listener.close()
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)

    async def _relay(self, from_client, client):
        trust = ssl.create_default_context(cafile=self._server.ca_file)
        from_server, server = await asyncio.open_connection(HOST, self._server.port, ssl=trust)
        self._clients.add(client)
        current = ""

        async def pass_commands():
            nonlocal current
            while line := await from_client.readline():
                tag, _, command = line.decode("latin-1").rstrip("\r\n").partition(" ")
                if command:
                    current = command
                    self.commands.append(command)
                    if answer := self.on_command(command):
                        client.write(answer.replace("TAG", tag).encode("latin-1") + b"\r\n")
                        continue
                    line = f"{tag} {self.rewrite(command)}\r\n".encode("latin-1")
                server.write(line)

        async def pass_responses():
            while line := await from_server.readline():
                response = line
                while literal := re.search(rb"\{(\d+)\}\r\n$", line):
                    response += await from_server.readexactly(int(literal[1]))
                    response += (line := await from_server.readline())
                if not self.silent:
                    client.write(
                        self.on_response(current, response.decode("latin-1")).encode("latin-1")
                    )

        tasks = [asyncio.create_task(each()) for each in (pass_commands, pass_responses)]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            with contextlib.suppress(CutError, OSError):
                done.pop().result()
        finally:
            self._clients.discard(client)
            for each in tasks:
                each.cancel()
            server.transport.abort()
            client.close()


def is_tagged(response):
    return not response.startswith(("*", "+"))


def offering(add="", hide=()):
    """A response hook that edits the server's capabilities."""

    def edit(command, response):
        def edited(match):
            kept = [each for each in match[1].split() if each not in hide]
            return " ".join(["CAPABILITY", *kept, *add.split()])

        return re.sub(r"CAPABILITY (IMAP4[^\]\r]*)", edited, response, count=1)

    return edit


def refusing(pattern, answer):
    """A command hook that gives this answer to the commands that match."""
    return lambda command: answer if re.match(pattern, command) else None
