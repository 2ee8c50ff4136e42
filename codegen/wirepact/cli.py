"""The `wirepact` command."""

import argparse
import gc
import importlib
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from wirepact.errors import WirepactError

COMMANDS = {
    "generate": "write the Python and TypeScript bindings, or check that they are fresh",
    "drift": "compare the schemas with a server's own TypeScript",
    "validate": "check JSON values, a JSON-RPC transcript or an event stream",
    "breaking": "say whom a change to the schemas breaks",
    "build": "make the packages, the schema bundles and the reference site",
    "publish": "upload a build to the targets that you name",
    "init": "start a contract, from an example or from TypeScript",
    "explain": "say what a rule means, and what to do about it",
}


def script() -> NoReturn:
    """Run as a process of its own."""
    # The model is one large graph that lives to the end: collecting it frees nothing.
    gc.set_threshold(200_000)
    status = main()
    gc.freeze()
    sys.exit(status)


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if words == ["--version"]:
        from importlib.metadata import version

        print("wirepact", version("wirepact"))
        return 0
    arguments = _parser(words[0] if words else "").parse_args(words)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        status: int = arguments.run(arguments)
        sys.stdout.flush()
        return status
    except BrokenPipeError:
        # The reader has gone, and Python would try the pipe again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 2
    except KeyboardInterrupt:
        return 130
    except WirepactError as error:
        failure = error
    except OSError as error:
        failure = WirepactError(
            f"{error.strerror or error}.", file=error.filename or ""
        )
    except Exception:
        # Python's own exit status here is 1, which scripts would read as findings.
        import traceback

        traceback.print_exc()
        failure = WirepactError(
            "This is a fault in wirepact.", remedy="Please report it."
        )
    from wirepact.report import show_error

    show_error(failure, getattr(arguments, "format", "text"))
    return 2


def _parser(chosen: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="wirepact",
        description="Keep a JSON wire contract true across Python and TypeScript.",
        epilog="Exit status: 0 clean, 1 findings of severity error, 2 could not run.",
    )
    parser.add_argument("--version", action="store_true", help="show the version")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        # Only the chosen command is imported, which keeps start-up short.
        if name == chosen:
            module = importlib.import_module(f"wirepact.commands.{name}")
            module.add_arguments(command)
            command.add_argument(
                "--config",
                type=Path,
                metavar="FILE",
                help="the configuration (default: the nearest wirepact.toml)",
            )
            command.set_defaults(run=module.run)
    return parser
