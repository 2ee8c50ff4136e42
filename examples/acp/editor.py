"""A tiny editor that drives an ACP agent over its standard input and output."""

import argparse
import subprocess
from contextlib import nullcontext
from typing import assert_never

from connection import INVALID_PARAMS, Connection, RpcError

from agent_contracts import acp
from agent_contracts.acp import operations


class Editor:
    """Answers the agent from its open buffers, and never touches the disk."""

    def __init__(self, agent: Connection, buffers: dict[str, str], trust: bool) -> None:
        self.buffers, self.trust = buffers, trust
        agent.listen(operations.SESSION_UPDATE, self.show)
        agent.serve(operations.SESSION_REQUEST_PERMISSION, self.decide)
        agent.serve(operations.FS_READ_TEXT_FILE, self.read)
        agent.serve(operations.FS_WRITE_TEXT_FILE, self.write)

    def show(self, notification: acp.AcpSessionUpdateNotification) -> None:
        # `!r` keeps the agent's control characters and lone surrogates off the terminal.
        match update := notification.update:
            case acp.AcpAgentThoughtChunk():
                print(f"thought: {update.text!r}")
            case acp.AcpAgentMessageChunk():
                print(f"message: {update.text!r}")
            case acp.AcpToolCallUpdate():
                print(f"tool: {update.title!r} {update.status}")
            case acp.AcpTurnEnded():
                print(f"turn ended: {update.stop_reason}")
            case _:
                assert_never(update)

    def decide(
        self, asked: acp.AcpRequestPermissionParams
    ) -> acp.AcpRequestPermissionResult:
        if self.trust or not any(call.is_destructive for call in asked.tool_calls):
            return acp.AcpRequestPermissionResult(outcome="approve")
        return acp.AcpRequestPermissionResult(
            outcome="reject", feedback="Leave my files as they are."
        )

    def read(self, asked: acp.AcpFsReadParams) -> acp.AcpFsReadResult:
        if asked.path not in self.buffers:
            raise RpcError(INVALID_PARAMS, f"{asked.path} is not open.")
        return acp.AcpFsReadResult(content=self.buffers[asked.path])

    def write(self, asked: acp.AcpFsWriteParams) -> None:
        self.buffers[asked.path] = asked.content


def converse(agent: Connection, trust: bool) -> None:
    editor = Editor(agent, {"/notes/fruit.txt": "pear\nfig\napple\n"}, trust)
    hello = agent.call(
        operations.INITIALIZE,
        acp.AcpInitializeParams(protocol_version=1, capabilities=["permission", "fs"]),
    )
    print(f"agent: {hello.agent_info.name!r}")

    new = acp.AcpSessionNewParams(cwd="/notes")
    session = agent.call(operations.SESSION_NEW, new).session_id
    prompt = acp.AcpSessionPromptParams(session_id=session, prompt="sort fruit.txt")
    print(f"result: {agent.call(operations.SESSION_PROMPT, prompt).stop_reason}")
    print(f"buffers: {editor.buffers}")

    agent.call(operations.SESSION_LOAD, acp.AcpSessionLoadParams(session_id=session))
    prompt = acp.AcpSessionPromptParams(session_id=session, prompt="wait")
    wait_for_turn = agent.start(operations.SESSION_PROMPT, prompt)
    agent.call(
        operations.SESSION_CANCEL, acp.AcpSessionCancelParams(session_id=session)
    )
    # A cancelled turn may send no `turn_ended`: only the result is sure to come.
    print(f"result: {wait_for_turn().stop_reason}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trust", action="store_true", help="allow destructive tools")
    parser.add_argument("--record", metavar="FILE", help="write both directions here")
    parser.add_argument("command", nargs="+", help="the command that starts the agent")
    arguments = parser.parse_args()
    pipe = subprocess.PIPE
    with (
        open(arguments.record, "wb") if arguments.record else nullcontext() as record,
        subprocess.Popen(arguments.command, stdin=pipe, stdout=pipe) as process,
    ):
        assert process.stdin and process.stdout
        converse(Connection(process.stdout, process.stdin, record), arguments.trust)


if __name__ == "__main__":
    main()
