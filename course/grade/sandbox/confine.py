"""Confine the current process for good: Landlock for files, seccomp for the rest, and rlimits."""

import ctypes
import errno
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

import course
import helpers
from course.model import limits

_SYSTEM = (
    "/lib /lib64 /usr/lib /usr/lib64 /usr/local/lib /usr/share/fonts /usr/share/zoneinfo "
    "/etc/ld.so.cache /etc/localtime /dev/urandom /proc/cpuinfo /proc/meminfo "
    "/sys/devices/system/cpu /sys/fs/cgroup"
)

# Every other system call fails. So there are no sockets, no new processes and no signals, and no
# changes of owner, mode or limits, which Landlock does not cover.
_ALLOWED = (
    "read readv pread64 write writev pwrite64 lseek open openat close dup dup2 dup3 pipe pipe2 "
    "stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 getdents64 "
    "readlink readlinkat getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat "
    "renameat2 ftruncate fsync fdatasync sendfile umask poll ppoll select pselect6 "
    "brk mmap munmap mremap mprotect madvise futex set_robust_list rseq exit exit_group "
    "rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall nanosleep pause "
    "clock_nanosleep clock_gettime clock_getres gettimeofday time times getrusage sysinfo uname "
    "getrandom getpid getppid gettid getuid geteuid getgid getegid sched_getaffinity sched_yield"
)
_CLONE_THREAD = 0x10000
_PR_SET_PDEATHSIG = 1


def unavailable() -> str | None:
    """Why this machine cannot confine a process, or None if it can."""
    if sys.platform != "linux":
        return "it does not run Linux"
    try:
        import landlock
        import pyseccomp  # noqa: F401

        ctypes.set_errno(0)
        if landlock.landlock_abi_version() < 3:
            return "its Linux is older than 6.2"
    except OSError:
        return "its kernel has Landlock switched off"
    except RuntimeError:
        return "libseccomp is not installed"
    return None


class Confinement:
    """Rules worked out once, in the warm server, and entered by each student process."""

    def __init__(self, course_root: Path) -> None:
        import fcntl
        import termios

        import pyseccomp as seccomp

        self.readable = list(_readable(course_root))
        self.calls = calls = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))
        for name in _ALLOWED.split():
            calls.add_rule(seccomp.ALLOW, name)
        threads_only = seccomp.Arg(0, seccomp.MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD)
        calls.add_rule(seccomp.ALLOW, "clone", threads_only)
        # Its flags cannot be inspected. On this answer, the C library falls back on clone.
        calls.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")
        calls.add_rule(seccomp.ALLOW, "prlimit64", seccomp.Arg(2, seccomp.EQ, 0))
        for name in ("DUPFD", "DUPFD_CLOEXEC", "GETFD", "SETFD", "GETFL", "SETFL"):
            command = getattr(fcntl, f"F_{name}")
            calls.add_rule(seccomp.ALLOW, "fcntl", seccomp.Arg(1, seccomp.EQ, command))
        for request in (termios.TCGETS, termios.FIOCLEX, termios.FIONCLEX, termios.FIONBIO):
            calls.add_rule(seccomp.ALLOW, "ioctl", seccomp.Arg(1, seccomp.EQ, request))

    def enter(self, scratch: Path) -> None:
        """Leave this process its libraries to read and `scratch` to write, and nothing else."""
        import resource

        from landlock import FSAccess, Ruleset

        (scratch / "helpers").symlink_to(Path(helpers.__file__).parent)
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        for kind, most in (
            (resource.RLIMIT_AS, psutil.Process().memory_info().vms + limits.MEMORY),
            (resource.RLIMIT_FSIZE, limits.SCRATCH_FILE),
            (resource.RLIMIT_NOFILE, limits.OPEN_FILES),
            (resource.RLIMIT_CORE, 0),
        ):
            resource.setrlimit(kind, (most, most))
        ctypes.set_errno(0)  # The landlock package reads any leftover errno as its own failure.
        files = Ruleset()
        for path, rights in self.readable:
            with suppress(FileNotFoundError):  # A package may have been upgraded since the start.
                files.allow(path, rules=FSAccess(rights))
        files.allow(f"/proc/{os.getpid()}", rules=FSAccess.READ_FILE | FSAccess.READ_DIR)
        files.allow(os.devnull, rules=FSAccess.READ_FILE | FSAccess.WRITE_FILE | FSAccess.TRUNCATE)
        files.allow(scratch)
        files.apply()
        self.calls.load()


def _readable(course_root: Path) -> Iterator[tuple[Path, int]]:
    """Python's and the system's libraries, less the course and any installed copy of it."""
    from landlock import FSAccess

    roots = [*_SYSTEM.split(), f"{sys.prefix}/lib", f"{sys.base_prefix}/lib"]
    roots += [folder for folder in sys.path if folder.endswith("-packages")] + [*helpers.__path__]
    pending = {Path(root).resolve() for root in roots}
    secret = {course_root.resolve(), Path(course.__file__).resolve().parent}
    for root in pending:
        secret |= {*root.glob("course"), *root.glob("python*/*-packages/course")}
    seen = set()
    while pending:
        seen.add(path := pending.pop())
        if path in secret or not path.exists():
            continue
        if any(hidden.is_relative_to(path) for hidden in secret):
            # Landlock can only allow, so allow the neighbours one by one. Imports list the folder.
            yield path, FSAccess.READ_DIR
            pending |= {child for child in path.iterdir() if not child.is_symlink()} - seen
        else:
            yield path, FSAccess.READ_FILE | (FSAccess.READ_DIR if path.is_dir() else 0)
