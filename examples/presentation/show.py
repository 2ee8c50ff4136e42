"""Draw the tool calls on standard input, one `{call, result, raw}` object a line."""

import argparse
import json
import sys
from pathlib import Path

from cards import SPECIAL_CARDS, Renderer
from screen import draw

from agent_contracts.presentation import codecs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--workspace", default=Path.cwd().as_posix())
    parser.add_argument(
        "--without",
        nargs="+",
        default=[],
        choices=SPECIAL_CARDS,
        help="act as an interface that cannot draw these cards",
    )
    parser.add_argument(
        "--record", type=Path, metavar="DIR", help="write call.jsonl and result.jsonl"
    )
    arguments = parser.parse_args()
    renderer = Renderer(arguments.workspace, {*SPECIAL_CARDS} - {*arguments.without})
    runs = []
    for line in filter(bytes.strip, sys.stdin.buffer):
        runs.append(run := json.loads(line))
        call = codecs.ToolCallView.from_data(run["call"])
        view = run.get("result")
        result = None if view is None else codecs.ToolResultView.from_data(view)
        raw = [codecs.ContentBlock.from_data(block) for block in run["raw"]]
        print(draw(renderer.pending(call)))
        print(draw(renderer.finished(call, result, raw)), end="\n\n")
    if arguments.record:
        arguments.record.mkdir(parents=True, exist_ok=True)
        for key in ("call", "result"):
            views = (json.dumps(run[key]) + "\n" for run in runs if run.get(key))
            (arguments.record / f"{key}.jsonl").write_text("".join(views))


if __name__ == "__main__":
    main()
