"""An in-memory IMAP server (pymap) on loopback, in a thread of this process."""

import asyncio
import contextlib
import threading
from argparse import Namespace
from collections.abc import Iterator
from concurrent.futures import Future
from dataclasses import dataclass
from pathlib import Path

import trustme
from proxyprotocol.sock import SocketInfo
from pymap.backend.dict import DictBackend
from pymap.imap import IMAPServer
from pysasl.hashing import Cleartext

HOST = "127.0.0.1"


@dataclass(frozen=True)
class DemoServer:
    port: int  # for STARTTLS
    ca_file: Path


@contextlib.contextmanager
def embedded_server(folder: Path, username: str, password: str) -> Iterator[DemoServer]:
    authority, ca_file, certificate = trustme.CA(), folder / "ca.pem", folder / "server.pem"
    authority.cert_pem.write_to_path(ca_file)
    authority.issue_cert(HOST).private_key_and_cert_chain_pem.write_to_path(certificate)
    settings = Namespace(
        host=HOST,
        port=0,
        debug=False,
        cert=str(certificate),
        key=str(certificate),
        tls=True,
        passlib_cfg=None,
        proxy_protocol=None,
        demo_data=False,
        demo_user=username,
        demo_password=password,
    )
    port: Future[int] = Future()
    done: Future[None] = Future()
    thread = threading.Thread(target=asyncio.run, args=[_serve(settings, port, done)], daemon=True)
    thread.start()
    try:
        yield DemoServer(port.result(timeout=30), ca_file)
    finally:
        done.set_result(None)
        thread.join(timeout=5)


async def _serve(settings: Namespace, port: Future[int], done: Future[None]) -> None:
    # Clients that hang up are no news.
    asyncio.get_running_loop().set_exception_handler(lambda *_: None)
    backend, config = await DictBackend.init(settings, hash_context=Cleartext())
    config.apply_context()
    imap, tasks = IMAPServer(backend.login, config), []

    async def accept(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        # pymap's own listener keeps no reference to the task, which may then be collected.
        tasks.append(asyncio.current_task())
        await imap(reader, writer, SocketInfo.get(writer, None))

    server = await asyncio.start_server(accept, HOST, 0)
    port.set_result(server.sockets[0].getsockname()[1])
    await asyncio.wrap_future(done)
    server.close()
