"""How long the command takes to answer, to compile, to start, and to do the main job."""

import os
import subprocess
import sys
import tempfile
import time


def main():
    with tempfile.TemporaryDirectory() as folder:

        def seconds(*arguments, repeats=3):
            environment = os.environ | {"ECOLOGY_CACHE": folder}
            times = []
            for _ in range(repeats):
                started = time.perf_counter()
                command = [sys.executable, *arguments]
                subprocess.run(
                    command, cwd=folder, env=environment, check=True, capture_output=True
                )
                times.append(time.perf_counter() - started)
            return min(times)

        # The exit is abrupt so that the clock stops at the tick, not after Python has tidied up.
        tick = (
            "import os, ecology.cli\n"
            "def tick(**_): ecology.EcologyModel('meadow').step(); os._exit(0)\n"
            "ecology.cli.app = tick; ecology.cli.main()"
        )
        timings = {
            "`ecology --help`": seconds("-m", "ecology", "--help"),
            "First tick of `meadow`, cold cache": seconds("-c", tick, repeats=1),
            "First tick of `meadow`, warm cache": seconds("-c", tick),
            "`ecology run river`, report included": seconds(
                "-m", "ecology", "run", "river", "--seed", "1", repeats=2
            ),
        }
    print("| From the start of the process | Seconds |\n|---|--:|")
    for name, taken in timings.items():
        print(f"| {name} | {taken:.2f} |")
