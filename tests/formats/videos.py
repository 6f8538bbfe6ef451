"""The game of ``samples/game.rawvf``, written in each binary format."""

import struct

ROWS, COLS, MINES = 3, 4, [(0, 3), (2, 0)]
EVENTS = [  # Milliseconds, code, row, column.
    (0, "lc", 0, 0),
    (0, "lr", 0, 0),
    (500, "rc", 2, 0),
    (600, "rr", 2, 0),
    (900, "lc", 1, 1),
    (950, "rc", 1, 1),
    (1000, "lr", 1, 1),
    (1050, "rr", 1, 1),
]
CODES = {"lc": 2, "lr": 3, "rc": 4, "rr": 5, "pf": 8, "cc": 9, "l": 10, "r": 11}


def avf(name=b"player"):
    data = b"4\0\0\0\0\6" + struct.pack(">BBH", COLS - 1, ROWS - 1, len(MINES))
    data += bytes(part + 1 for mine in MINES for part in mine)
    data += b"\x7f8[3|W4H3M2|5.6.2021.11:07:48:123|B2T2.00]\7"
    for time, code, row, col in EVENTS:
        button = {"lc": 3, "lr": 5, "rc": 9, "rr": 17}[code]
        data += bytes([button, 0, time // 1000 + 1, col * 16, time % 1000 // 10, 0, 0, row * 16])
    return data + b"\1" + bytes(7) + b"cs=" + bytes(17) + b"Skin: 3.1\r%b\rArbiter" % name


def rmv(version=2, events=EVENTS, preflags=(), ending=16):
    square, left, top = (24, 0, 0) if version == 2 else (16, 12, 56)
    flags = struct.pack(">H", len(preflags)) + b"".join(bytes([c, r]) for r, c in preflags)
    properties = bytes([0, 0, 0, 3, 2, 0, square] if version == 2 else [0, 0, 0, 3])
    result = b"3BV:2#"
    sizes = struct.pack(">5H", 0, 9, 12, len(flags), len(properties))
    if version == 2:
        data = b"*rmv\0\2" + bytes(6) + sizes + bytes(8)
    else:
        data = b"*rmv\0\1" + bytes(4) + struct.pack(">H", len(result)) + sizes + bytes(6) + result
    data += b"\0\1\6player" + struct.pack(">IBBH", 0, COLS, ROWS, len(MINES))
    data += b"".join(bytes([col, row]) for row, col in MINES) + flags + properties
    data += bytes(2 if version == 2 else 0)
    for time, code, row, col in events:
        place = struct.pack(">BHH", 0, left + col * square, top + row * square)
        data += bytes([CODES[code]]) + time.to_bytes(3, "big") + place
    return data + bytes([ending, 0, 0, 0])


def evf(events=EVENTS, mode=0):
    data = struct.pack(">5BHBHH", 3, 0x80, 0, ROWS, COLS, len(MINES), 30, mode, 2) + bytes(3)
    data += b"program\0player\0" + bytes(6)
    data += sum(0x8000 >> (row * COLS + col) for row, col in MINES).to_bytes(2, "big")
    for time, code, row, col in events:
        place = struct.pack(">HH", col * 30, row * 30)
        data += bytes([CODES[code]]) + time.to_bytes(3, "big") + place
    return data + b"\xff"
