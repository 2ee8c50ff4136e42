"""An ASKG session on httpx: negotiate, stream a turn across drops, post results."""

import time
from collections.abc import Iterator
from typing import Any, TypeVar
from urllib.parse import quote

import httpx
from httpx_sse import connect_sse

from agent_contracts import askg
from agent_contracts.askg import operations

B = TypeVar("B")

JSON = {"Content-Type": "application/json"}


class Session:
    def __init__(
        self,
        http: httpx.Client,
        offer: askg.ASKGSessionStartRequest,
        pauses: tuple[float, ...] = (0, 0.2, 1, 5),
    ) -> None:
        """`pauses` holds the seconds to wait before each try of a failing request."""
        self._http, self._pauses = http, pauses
        route = operations.START_SESSION
        response = http.post(route.path, content=route.body.encode(offer), headers=JSON)
        self.terms = route.result.decode(response.raise_for_status().content)

    def turn(self, request: askg.ASKGTurnRequest) -> Iterator[askg.ASKGSseEvent]:
        """Each event of the turn exactly once, however often the stream drops."""
        seen = -1
        pauses = list(self._pauses)
        while pauses:
            time.sleep(pauses.pop(0))
            for event in self._stream(request, seen):
                if event.seq <= seen:
                    continue
                seen, pauses = event.seq, list(self._pauses)
                yield event
                if isinstance(event, askg.ASKGDoneEvent):
                    return
        raise ConnectionError(f"The stream of turn {request.turn_id} stays closed.")

    def post_result(self, result: askg.ToolResultPayload) -> bool:
        """Whether the platform has the result. It may no longer want one."""
        key = {"Idempotency-Key": result.tool_call_id}
        response = self._post(operations.POST_TOOL_RESULT, result, key)
        if response.status_code in (404, 410):
            return False
        if response.status_code != 409:  # 409: an earlier try did get through.
            response.raise_for_status()
        return True

    def cancel(self, turn_id: str) -> None:
        request = askg.ASKGCancelRequest(turn_id=turn_id)
        self._post(operations.CANCEL_TURN, request, {}).raise_for_status()

    def _stream(
        self, request: askg.ASKGTurnRequest, seen: int
    ) -> Iterator[askg.ASKGSseEvent]:
        """The events of one connection, until it closes or drops."""
        route = operations.START_TURN
        resume = {"Last-Event-ID": str(seen)} if seen >= 0 else {}
        try:
            with connect_sse(
                self._http,
                route.method,
                self._url(route.path),
                content=route.body.encode(request),
                headers=JSON | resume,
            ) as source:
                source.response.raise_for_status()
                for message in source.iter_sse():
                    if message.data:  # httpx-sse reports a keep-alive as empty data.
                        yield route.events.decode(message.data)
        except httpx.TransportError:
            return

    def _post(
        self, route: operations.Route[B, Any], body: B, headers: dict[str, str]
    ) -> httpx.Response:
        url, content = self._url(route.path), route.body.encode(body)
        for pause in self._pauses:
            time.sleep(pause)
            try:
                return self._http.post(url, content=content, headers=JSON | headers)
            except httpx.TransportError:
                continue
        raise ConnectionError(f"No answer came from {url}.")

    def _url(self, path: str) -> str:
        return path.format(sessionId=quote(self.terms.session_id, safe=""))
