"""Mends a fault of Wine 8 that would now and then stall the server. Python runs it on starting.

When two threads send on one socket at once, Wine may tell the second that the socket is full.
asyncio wakes its loop by such a send and ignores that answer, so the loop sleeps on.
"""

from socket import socket
from threading import RLock

_turn, _send = RLock(), socket.send


def _send_in_turn(*arguments):
    with _turn:
        return _send(*arguments)


socket.send = _send_in_turn
