"""How a program in each language of export is built and run, with warnings as errors."""

import subprocess
import sys
from pathlib import Path

PROJECT = Path(__file__).parents[3]
BUILT = PROJECT / "target" / "release"
STRICT = ["-O1", "-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Werror"]
# For each extension, the commands for a folder with main.EXTENSION and the export beside it.
COMMANDS = {
    "py": [[sys.executable, "-Werror", "main.py"]],
    "js": [["node", "--experimental-default-type=module", "main.js"]],
    "c": [
        ["c++", "-x", "c++", "-std=c++11", "-fsyntax-only", *STRICT, "main.c"],
        ["cc", "-std=c99", *STRICT, "main.c", "-lm"],
        ["./a.out"],
    ],
    "rs": [["rustc", "--edition=2021", "-Dwarnings", "main.rs"], ["./main"]],
    "cs": [
        ["mcs", "-langversion:6", "-warn:4", "-warnaserror", "-recurse:*.cs", "-out:main.exe"],
        ["mono", "main.exe"],
    ],
    "luau": [[BUILT / "examples" / "run_luau", "main.luau"]],
}


def run(command, folder):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, f"{command} in {folder}:\n{done.stderr[:3000]}"
    return done.stdout


def playbreed(folder, *arguments):
    return run([BUILT / "playbreed", *arguments], folder)


def build_and_run(extension, folder):
    """What the program prints."""
    return [run(command, folder) for command in COMMANDS[extension]][-1]
