"""Ask an ASKG server a question, and run the tool that it delegates."""

import argparse
import hashlib
import time
import uuid
from dataclasses import replace

import httpx
from session import Session

from agent_contracts import askg

PRICES = {"ACME": 41.5, "GLOBEX": 12.25}

PRICE_TOOL = askg.ClientToolManifest(
    name="market.price",
    source="remote-op",
    title="Price",
    description="The last price of a symbol.",
    write_tier="read",
    input_schema=askg.ToolInputSchema(
        type="object",
        properties={"symbol": askg.ToolInputSchema(type="string")},
        required=["symbol"],
    ),
    confirm="never",
    timeout_ms=5000,
)

OFFER = askg.ASKGSessionStartRequest(
    protocol_version=askg.ASKG_PROTOCOL_VERSION,
    client=askg.ASKGClientDescriptor(kind="tui", version="1.0.0"),
    context=askg.ASKGSessionContext(),
    tools=[PRICE_TOOL],
    manifest_hash=hashlib.sha256(
        askg.codecs.ClientToolManifest.encode(PRICE_TOOL)
    ).hexdigest(),
)


def run_tool(call: askg.ASKGToolCallEvent) -> askg.ToolResultPayload:
    started = time.monotonic()
    answer = askg.ToolResultPayload(
        turn_id=call.turn_id,
        tool_call_id=call.tool_call_id,
        status="ok",
        truncated=False,
        elapsed_ms=0,
    )
    symbol = str(call.args.get("symbol"))
    if call.requires_confirmation:
        return replace(answer, status="denied", note="Nobody is here to confirm.")
    if call.name != PRICE_TOOL.name or symbol not in PRICES:
        return replace(answer, status="error", note="There is no such tool or symbol.")
    price = PRICES[symbol]
    return replace(answer, result=price, elapsed_ms=(time.monotonic() - started) * 1000)


def ask(session: Session, question: str) -> str:
    answer = ""
    request = askg.ASKGTurnRequest(turn_id=str(uuid.uuid4()), input=question)
    for event in session.turn(request):
        print(event.seq, event.type)
        match event:
            case askg.ASKGTextDeltaEvent():
                answer += event.delta
            case askg.ASKGToolCallEvent():
                session.post_result(run_tool(event))
    return answer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("url", help="the address that the server printed")
    parser.add_argument("question", help="its last word is taken as a symbol")
    arguments = parser.parse_args()
    # The server is on loopback, which a proxy from the environment could not reach.
    with httpx.Client(base_url=arguments.url, timeout=30, trust_env=False) as http:
        session = Session(http, OFFER)
        print(f"accepted: {session.terms.accepted_tools}")
        print(f"answer: {ask(session, arguments.question)!r}")


if __name__ == "__main__":
    main()
