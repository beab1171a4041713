"""Run every benchmark, or those named: `python -m tests.benchmarks peers startup`."""

import subprocess
import sys
from pathlib import Path

EVERY = [
    path.stem
    for path in sorted(Path(__file__).parent.glob("[a-z]*.py"))
    if "\ndef main(" in path.read_text(encoding="utf-8")
]

for name in sys.argv[1:] or EVERY:
    if name not in EVERY:
        raise SystemExit(f"unknown benchmark {name}; there are: {', '.join(EVERY)}")
    print(f"\n## {name}\n", flush=True)
    # A process each, so that none inherits another's memory or compiled code.
    call = f"from tests.benchmarks.{name} import main; main()"
    subprocess.run([sys.executable, "-c", call], check=True)
