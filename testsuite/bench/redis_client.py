"""The load on Redis: a catalogue of packages is stored, and then 2% of it is in use."""
import json
import os
import pathlib
import random
import re
import socket
import statistics
import struct
import time
from typing import Iterator, Sequence

SOCKET = "redis.sock"
# The commands that are sent at once.  A PING follows them, and its reply ends theirs.
PIPELINE = 50
Record = dict[str, str]


def encode(*words: str) -> bytes:
    return b"*%d\r\n" % len(words) + b"".join(b"$%d\r\n%s\r\n" % (len(word), word) for word in map(str.encode, words))


PING = encode("PING")


def storing(records: Sequence[Record]) -> Iterator[bytes]:
    for record in records:
        name = record["Package"]
        yield encode("SET", f"json:{name}", json.dumps(record))
        yield encode("HSET", f"package:{name}", *(word for field in record.items() for word in field))
        yield encode("SADD", f"section:{record['Section']}", name)
        yield encode("ZADD", "sizes", record["Size"], name)
        for dependency in re.findall(r"(?:^|[,|] )([^ ,:]+)", record.get("Depends", "")):
            yield encode("RPUSH", f"users:{dependency}", name)


def visit(record: Record) -> list[bytes]:
    """Return the commands for a visit to the page of a package.  No reply depends on the order of a hash table."""
    name = record["Package"]
    return [encode("GET", f"json:{name}"), encode("HMGET", f"package:{name}", "Version", "Description"),
            encode("LRANGE", f"users:{name}", "0", "9"), encode("SISMEMBER", f"section:{record['Section']}", name),
            encode("ZRANK", "sizes", name), encode("INCR", f"visits:{name}")]


def serving(records: Sequence[Record], visits: int) -> Iterator[bytes]:
    """Yield the commands for so many VISITS to 2% of the RECORDS."""
    rng = random.Random(len(records))
    for record in rng.choices(rng.sample(records, len(records) // 50), k=visits):
        yield from visit(record)


def write_requests(directory: pathlib.Path, records: Sequence[Record], visits: int) -> None:
    for name, commands in (("storing", list(storing(records))), ("serving", list(serving(records, visits)))):
        (directory / name).write_bytes(b"".join(b"".join(commands[first:first + PIPELINE]) + PING
                                                for first in range(0, len(commands), PIPELINE)))


def connect(directory: pathlib.Path) -> socket.socket:
    connection = socket.socket(socket.AF_UNIX)
    deadline = time.monotonic() + 30
    while connection.connect_ex(str(directory / SOCKET)):
        if time.monotonic() > deadline:
            raise TimeoutError("Redis does not listen")
        time.sleep(0.01)
    return connection


def exchange(connection: socket.socket, requests: pathlib.Path) -> Iterator[bytes]:
    """Send the file REQUESTS, and yield the replies to each part."""
    for commands in requests.read_bytes().split(PING)[:-1]:
        connection.sendall(commands + PING)
        replies = b""
        while not replies.endswith(b"+PONG\r\n"):
            if not (more := connection.recv(1 << 16)):
                raise ConnectionError("Redis has closed the connection")
            replies += more
        if replies.startswith(b"-") or b"\r\n-ERR" in replies:
            raise RuntimeError(f"Redis has refused a command: {replies[:500]!r}")
        yield replies


def run(requests: pathlib.Path, directory: pathlib.Path) -> tuple[bytes, float]:
    """Send the REQUESTS to the server in DIRECTORY.  Return its replies, and its median resident MiB while serving."""
    with connect(directory) as connection:
        pid, _, _ = struct.unpack("3i", connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12))
        replies = list(exchange(connection, requests / "storing"))
        pages = []
        for count, part in enumerate(exchange(connection, requests / "serving")):
            replies.append(part)
            if count % 100 == 0:
                pages.append(int(pathlib.Path(f"/proc/{pid}/statm").read_text().split()[1]))
        connection.sendall(encode("SHUTDOWN", "NOSAVE"))
        connection.recv(1)
    return b"".join(replies), statistics.median(pages) * os.sysconf("SC_PAGE_SIZE") / 2**20
