"""Running the real `berrypick` command, and what that costs."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

MANAGE = Path(__file__).parents[1] / "manage.py"


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    peak_mb: float  # Resident memory, mapped files included.
    output: str

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.cpu_seconds:.1f} s of CPU, peak {self.peak_mb:,.0f} MB"


def measure(home: Path, *arguments: object) -> Cost:
    """Call this while the benchmark itself is small: a child's peak starts from its parent's."""
    environment = {**os.environ, "BERRYPICK_HOME": str(home)}
    environment.pop("DATABASE_URL", None)
    command = [sys.executable, str(MANAGE), *map(str, arguments)]

    began = time.perf_counter()
    process = subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True)
    output = process.stdout.read() if process.stdout else ""
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"berrypick {arguments[0]} failed.")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    return Cost(time.perf_counter() - began, usage.ru_utime + usage.ru_stime, peak, output)
