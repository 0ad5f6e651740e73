"""Confines a worker on Linux: Landlock for files, seccomp for everything else.

Both are allow-lists, both pass to child processes, and neither can be undone. Where there is no
Landlock and the grader is root, the worker becomes another user, and file modes take its place.
"""

import ctypes
import errno
import fcntl
import os
import resource
import site
import sys
import sysconfig
import termios
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import pyseccomp as seccomp
from landlock import FSAccess, LandlockError, Ruleset, landlock_abi_version
from pyseccomp import EQ, MASKED_EQ, Arg

MAX_FILE_BYTES, MAX_OPEN_FILES = 16_000_000, 64
OUTSIDERS = 60_000
"""The group of workers that run as other users. Their own numbers follow it."""

_READ = FSAccess.READ_FILE | FSAccess.READ_DIR | FSAccess.EXECUTE
_DEVICES = FSAccess.MAKE_CHAR | FSAccess.MAKE_BLOCK | FSAccess.MAKE_SOCK
_SYSTEM_FILES = ("/etc/ld.so.cache", "/dev/urandom", "/proc/cpuinfo", "/sys/devices/system/cpu")
# Where a copy of the solutions could be installed.
_PRIVATE = ("knn", "_knn", "solutions", "site-packages", "dist-packages")

# Absent on purpose: sockets, signals to others, setsid, ptrace, io_uring, and all that changes a
# file without opening it (chmod, utime, truncate), which Landlock does not govern.
_HARMLESS_CALLS = """
    read readv pread64 write writev pwrite64 close close_range lseek dup dup2 dup3 pipe pipe2
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents64
    getcwd chdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 ftruncate
    mmap munmap mprotect mremap madvise brk mbind poll ppoll select pselect6
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall setitimer getitimer
    clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times getrusage
    getpid getppid gettid getuid geteuid getgid getegid uname sysinfo getrandom getrlimit
    futex sched_yield sched_getaffinity set_robust_list set_tid_address rseq arch_prctl
    fork vfork execve wait4 waitid exit exit_group
"""
_NAMESPACES_OR_PARENT = 0x7E020000 | 0x8000  # Every CLONE_NEW flag, and CLONE_PARENT.


def prepare() -> None:
    """Do once, in the fork server, the work that every worker would repeat."""
    _system_calls()
    _libraries()


def relies_on_file_modes() -> bool:
    try:
        ctypes.set_errno(0)  # landlock judges its calls by errno, and would report a stale one.
        landlock_abi_version()
    except LandlockError:
        return os.geteuid() == 0
    return False


def confine(scratch: Path) -> None:
    resource.setrlimit(resource.RLIMIT_FSIZE, (MAX_FILE_BYTES, MAX_FILE_BYTES))
    resource.setrlimit(resource.RLIMIT_NOFILE, (MAX_OPEN_FILES, MAX_OPEN_FILES))
    system_calls = _system_calls()
    for call in ("kill", "tgkill"):
        system_calls.add_rule(seccomp.ALLOW, call, Arg(0, EQ, os.getpid()))
    if relies_on_file_modes():
        _become_an_outsider(scratch)
    else:
        _allow_only(scratch)
    system_calls.load()


def _allow_only(scratch: Path) -> None:
    files = Ruleset()
    for path, access in _libraries():
        files.allow(path, rules=access)
    files.allow(scratch, rules=FSAccess.all() & ~_DEVICES)
    files.allow(os.devnull, rules=FSAccess.READ_FILE | FSAccess.WRITE_FILE)
    files.apply()


def _become_an_outsider(scratch: Path) -> None:
    user = OUTSIDERS + 1 + os.getpid() % 5_000  # So that workers cannot read each other's folders.
    for path in (scratch, *scratch.rglob("*")):
        os.lchown(path, user, OUTSIDERS)
    os.setgroups([])
    os.setgid(OUTSIDERS)
    os.setuid(user)


@cache
def _libraries() -> list[tuple[str, FSAccess]]:
    """Python, its packages and the system's programs, without any copy of this course."""
    packages = [*site.getsitepackages(), site.getusersitepackages()]
    importable = [*packages, sysconfig.get_path("stdlib"), sysconfig.get_path("platstdlib")]
    shared = [f"{prefix}/lib" for prefix in (sys.prefix, sys.base_prefix) if prefix != "/usr"]
    shared += ["/lib64", f"/usr/lib/{sysconfig.get_config_var('MULTIARCH')}"]
    shared += [f"/lib/{sysconfig.get_config_var('MULTIARCH')}", "/usr/lib64"]
    paths = {
        *(entry for folder in importable for entry in _without(folder, _PRIVATE)),
        *(entry for folder in shared for entry in _without(folder, ("python",))),
        *Path("/usr/lib").glob("*.so*"),
        *map(
            Path, ("/bin", "/usr/bin", sys.executable, f"{sys.prefix}/pyvenv.cfg", *_SYSTEM_FILES)
        ),
    }
    readable = {path.resolve() for path in paths if path.exists()}
    return [
        *((str(path), _READ if path.is_dir() else _READ & ~FSAccess.READ_DIR) for path in readable),
        *((folder, FSAccess.READ_DIR) for folder in importable if Path(folder).is_dir()),
    ]


def _without(folder: str, prefixes: tuple[str, ...]) -> Iterator[Path]:
    """A folder, or its other entries if some begin with one of the prefixes."""
    entries = list(Path(folder).glob("*"))
    others = [entry for entry in entries if not entry.name.startswith(prefixes)]
    is_whole = len(others) == len(entries)
    yield from [Path(folder)] if is_whole else others


@cache
def _system_calls() -> seccomp.SyscallFilter:
    rules = seccomp.SyscallFilter(defaction=seccomp.ERRNO(errno.EPERM))

    def allow(call: str, *conditions: Arg) -> None:
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, call) >= 0:
            rules.add_rule(seccomp.ALLOW, call, *conditions)

    for call in _HARMLESS_CALLS.split():
        allow(call)
    # Before Linux 6.2, Landlock lets a read-only open with O_TRUNC empty a file.
    for call, flags in (("open", 1), ("openat", 2)):
        allow(call, Arg(flags, MASKED_EQ, os.O_TRUNC, 0))
        for mode in (os.O_WRONLY, os.O_RDWR):
            allow(call, Arg(flags, MASKED_EQ, os.O_ACCMODE, mode))
    for command in ("F_DUPFD", "F_DUPFD_CLOEXEC", "F_GETFD", "F_SETFD", "F_GETFL", "F_SETFL"):
        allow("fcntl", Arg(1, EQ, getattr(fcntl, command)))
    for request in (termios.TCGETS, termios.FIOCLEX, termios.FIONCLEX, termios.FIONBIO):
        allow("ioctl", Arg(1, EQ, request))
    allow("prlimit64", Arg(0, EQ, 0), Arg(2, EQ, 0))
    allow("clone", Arg(0, MASKED_EQ, _NAMESPACES_OR_PARENT, 0))
    # clone3 hides its flags from the filter. Told that it does not exist, libc uses clone.
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")
    return rules
