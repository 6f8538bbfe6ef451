"""A Dask scheduler, a worker or the command, in a process that can reach only 127.0.0.1."""

import asyncio
import os
import sys

HOST = "127.0.0.1"
# Even with no dashboard a node serves its health over HTTP, by default on every interface.
LOCAL = {"host": HOST, "port": 0, "dashboard": False, "dashboard_address": f"{HOST}:0"}


def refuse_other_hosts(event, arguments):
    if event in ("socket.bind", "socket.connect", "socket.sendto"):
        host = arguments[1][0]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"):
        host = arguments[0]
    else:
        return
    if host != HOST:
        raise PermissionError(f"{event} to {host!r}: the tests stay on {HOST}")


async def serve(make_node):
    async with make_node() as node:
        print(node.address, flush=True)
        await node.finished()


def main(role, *words):
    sys.addaudithook(refuse_other_hosts)
    import dask
    import distributed

    # Dask finds its own address by pointing a socket at a public one.
    distributed.utils._get_ip = lambda *args, **kwargs: HOST
    with dask.config.set(temporary_directory=os.environ["PAUSE_FOLDER"]):
        if role == "scheduler":
            return asyncio.run(serve(lambda: distributed.Scheduler(**LOCAL)))
        if role == "worker":
            return asyncio.run(serve(lambda: distributed.Worker(*words, nthreads=1, **LOCAL)))
        from minesweeper import cli

        return cli.main([role, *words])


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
