"""Naming processes, so that a death on this machine is noticed without waiting for a heartbeat."""

import socket

import psutil


def name_of(process: psutil.Process) -> str:
    # Pids are reused. The start time tells their owners apart; counted from boot, it survives a change of the clock.
    return f"{socket.gethostname()}:{process.pid}:{process.create_time() - psutil.boot_time():.0f}"


def this_process() -> str:
    return name_of(psutil.Process())


def is_known_dead(name: str) -> bool:
    host, pid, started = name.rsplit(":", 2)
    if host != socket.gethostname():
        return False
    try:
        process = psutil.Process(int(pid))
        age_differs = abs(int(name_of(process).rpartition(":")[2]) - int(started)) > 2
        return age_differs or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
