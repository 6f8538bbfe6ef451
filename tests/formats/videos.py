"""Writers of each binary format. By default they write the game of ``samples/game.rawvf``."""

import struct

from tests.oracle import board_from

BOARD = board_from("...*/..../*...")
EVENTS = [  # Milliseconds, code, row, column.
    (0, "lc", 0, 0),
    (0, "lr", 0, 0),
    (250, "mv", 1, 0),
    (500, "rc", 2, 0),
    (600, "rr", 2, 0),
    (900, "lc", 1, 1),
    (950, "rc", 1, 1),
    (1000, "lr", 1, 1),
    (1050, "rr", 1, 1),
]
NAMES = ["mv", "lc", "lr", "rc", "rr", "mc", "mr", "pf", "cc", "l", "r", "m"]
CODES = {name: code for code, name in enumerate(NAMES, 1)}
AVF_CODES = {"mv": 1, "lc": 3, "lr": 5, "rc": 9, "rr": 17, "mc": 33, "mr": 65, "sc": 11}


def avf(events=EVENTS, board=BOARD, name=b"player", marks=False, checks=b"\7\7", notes=True):
    data = b"4\0\0\0\0\6" + struct.pack(">BBH", board.cols - 1, board.rows - 1, len(board.mines))
    data += bytes(part + 1 for mine in sorted(board.mines) for part in mine)
    data += bytes(16) + checks + (b"\x11" if marks else b"\x7f")
    data += b"8[3|W4H3M2|5.6.2021.11:07:48:123|5.11:07:49:123|B2T1.00]" + checks
    for time, code, row, col in events:
        (x_high, x_low), (y_high, y_low) = divmod(col * 16, 256), divmod(row * 16, 256)
        s_high, s_low = divmod(time // 1000 + 1, 256)
        hundredths = time % 1000 // 10
        data += bytes([AVF_CODES[code], x_high, s_low, x_low, hundredths, y_high, s_high, y_low])
    data += b"\1" + bytes(7) + b"cs=" + b"\r" * 17
    return data + b"RealTime: 1.00\rSkin: 3.1\r" * notes + name + b"\rArbiter"


def rmv(
    version=2,
    events=EVENTS,
    board=BOARD,
    name=b"player",
    marks=False,
    preflags=(),
    mode=0,
    utf8=False,
    ending=16,
    result=b"\nNAME:player#3BV:2#\n",
    extra=b"",
):
    def cells(cells):
        return struct.pack(">H", len(cells)) + b"".join(bytes([c, r]) for r, c in cells)

    square, left, top = (24, 0, 0) if version == 2 else (16, 12, 56)
    program, player = b"Vienna.", b"\0\1" + bytes([len(name)]) + name
    layout = struct.pack(">IBB", 0, board.cols, board.rows) + cells(sorted(board.mines))
    properties = bytes([marks, 0, mode, 3] + [2, 0, square] * (version == 2) + [1] * utf8)
    extensions = b"\0\1\4skin\2\0\xff" * (version == 2)
    video = extra
    for time, code, row, col in events:
        place = struct.pack(">Bhh", 0, left + col * square, top + row * square)
        video += bytes([CODES[code]]) + time.to_bytes(3, "big") + place
    video += bytes([ending]) + events[-1][0].to_bytes(3, "big")
    parts = [program, player, layout, cells(preflags), properties]
    parts = [*parts, extensions] if version == 2 else [result, *parts]
    head = b"*rmv\0\2\1\5" if version == 2 else b"*rmv\0\1"
    head += struct.pack(">I6HIH", 0, *map(len, parts), len(video), 0)
    return head + b"".join(parts) + video


def evf(
    version=3, events=EVENTS, board=BOARD, name=b"player", summary=0x80, marks=0, mode=0, extra=b""
):
    data = bytes([version, summary] + [0x80 * marks] * (version >= 3))
    data += struct.pack(">BBHBHH", board.rows, board.cols, len(board.mines), 30, mode, 2)
    if version < 4:
        data += bytes(3) + b"Meta\0" + name + b"\0\0\0001\0002\0CN\0" + b"id\0" * (version >= 2)
    else:
        data += bytes(4) + b"CN" + bytes(16) + b"Meta\0" + b"tool\0gbk\0" * bool(summary & 8)
        data += name + b"\0\0\0" + b"\0\3i\0d"
    size = (board.rows * board.cols + 7) // 8
    bits = sum(1 << (8 * size - 1 - row * board.cols - col) for row, col in board.mines)
    data += bits.to_bytes(size, "big")
    if version < 4:
        for time, code, row, col in events:
            place = struct.pack(">HH", col * 30, row * 30)
            data += bytes([CODES[code]]) + time.to_bytes(3, "big") + place
        return data + b"\xff"
    data += b"\0\1speed\0" + extra
    for before, (time, code, row, col) in zip([(0, "", 0, 0), *events], events, strict=False):
        wait = time - before[0]
        if wait > 255:
            data, wait = data + struct.pack(">BH", 255, wait), 0
        data += struct.pack(
            ">BBhh", CODES[code], wait, 30 * (col - before[3]), 30 * (row - before[2])
        )
    return data + b"\0\0\0"
