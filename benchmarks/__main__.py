"""Runs the benchmarks named on the command line, or all of them."""

import argparse
import importlib
import os
import pkgutil
import platform
import re
import sys
from pathlib import Path

import numpy as np


def main() -> None:
    modules = pkgutil.iter_modules([str(Path(__file__).parent)])
    known = [module.name for module in modules if not module.name.startswith("_")]
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of: {', '.join(known)}")
    names = parser.parse_args().names
    if unknown := [name for name in names if name not in known]:
        parser.error(f"there is no benchmark {unknown[0]}. Choose from: {', '.join(known)}.")
    folder = os.environ.get("BAKEOFF_TEST_DATA", "")
    if not folder or not Path(folder).is_dir():
        sys.exit("The benchmarks need the real corpora. Set BAKEOFF_TEST_DATA to their folder.")

    print(hardware(), flush=True)
    for name in names or known:
        module = importlib.import_module(f"benchmarks.{name}")
        if hasattr(module, "run"):
            print(f"\n## {name}\n", flush=True)
            module.run(Path(folder).resolve())
        elif names:
            sys.exit(f"benchmarks/{name} is not a benchmark: it has no run(data) function.")


def hardware() -> str:
    """The processor, memory and software that the figures belong to."""
    processor = _system_fact("cpuinfo", "model name") or platform.processor() or platform.machine()
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    facts = [processor, f"{cores} cores"]
    if memory := _system_fact("meminfo", "MemTotal"):
        facts.append(f"{int(memory.split()[0]) / 2**20:.0f} GiB")
    facts += [platform.system(), f"Python {platform.python_version()}", f"NumPy {np.__version__}"]
    return ", ".join(facts)


def _system_fact(file: str, name: str) -> str | None:
    path = Path("/proc", file)
    found = path.exists() and re.search(rf"^{name}\s*:\s*(.+)", path.read_text(), re.MULTILINE)
    return found[1] if found else None


if __name__ == "__main__":
    main()
