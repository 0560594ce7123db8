"""The public endpoint's rate limit."""

import math
import threading
import time
from collections import Counter
from ipaddress import IPv6Address, ip_network

WINDOW_SECONDS = 60


class RateLimit:
    """Counts each visitor's requests in the current minute, in this process's memory and nowhere else."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._window_end = 0.0
        self._requests: Counter[str] = Counter()

    def seconds_to_wait(self, address: str, limit: int) -> int:
        """Count a request. It may go ahead if this is 0."""
        visitor, now = _visitor(address), time.monotonic()
        with self._lock:
            if now >= self._window_end:
                self._window_end, self._requests = now + WINDOW_SECONDS, Counter()
            self._requests[visitor] += 1
            return math.ceil(self._window_end - now) if self._requests[visitor] > limit else 0


def _visitor(address: str) -> str:
    """One connection has a whole IPv6 /64 to choose from, and some proxies add the port."""
    if address.count(":") < 2:
        return address.partition(":")[0]
    try:
        parsed = IPv6Address(address.removeprefix("[").partition("]")[0])
    except ValueError:
        return address
    return str(parsed.ipv4_mapped or ip_network((int(parsed), 64), strict=False))
