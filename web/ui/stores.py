"""The browser's two kinds of storage, as the shelf needs them."""

import asyncio
from collections.abc import Callable
from typing import Any

import js
from pyodide.ffi import JsException

from pycollide.browser import listen

DATABASE, TABLE = "pycollide", "scenes"


class LocalStore:
    """localStorage, which a browser may refuse to hand out at all."""

    def names(self) -> list[str]:
        try:
            return list(js.Object.keys(js.localStorage))
        except JsException:
            return []

    def get(self, name: str) -> str | None:
        try:
            value = js.localStorage.getItem(name)
        except JsException:
            return None
        return value if isinstance(value, str) else None

    def put(self, name: str, value: str) -> None:
        try:
            js.localStorage.setItem(name, value)
        except JsException as error:
            raise _refusal(error) from None

    def drop(self, name: str) -> None:
        js.localStorage.removeItem(name)


class IndexedVault:
    """IndexedDB, opened for each request, so that no tab holds it against another."""

    async def names(self) -> list[str]:
        return list(await _ask("readonly", lambda table: table.getAllKeys()))

    async def get(self, name: str) -> str | None:
        value = await _ask("readonly", lambda table: table.get(name))
        return value if isinstance(value, str) else None

    async def put(self, name: str, value: str) -> None:
        await _ask("readwrite", lambda table: table.put(value, name))

    async def drop(self, name: str) -> None:
        await _ask("readwrite", lambda table: table.delete(name))


async def _ask(mode: str, make_request: Callable[[Any], Any]) -> Any:
    try:
        opening = js.indexedDB.open(DATABASE, 1)
        stop = listen(opening, "upgradeneeded", lambda _: opening.result.createObjectStore(TABLE))
        await _outcome(opening, "success", "error", stop)
        transaction = opening.result.transaction(TABLE, mode)
        request = make_request(transaction.objectStore(TABLE))
        opening.result.close()  # once the transaction is over
        await _outcome(transaction, "complete", "abort")
    except JsException as error:
        raise _refusal(error) from None
    return request.result


async def _outcome(target: Any, success: str, failure: str, *stops: Callable[[], None]) -> None:
    ended: asyncio.Future[str] = asyncio.get_running_loop().create_future()

    def end(event: Any) -> None:
        for stop in (*stops, *listening):
            stop()
        ended.set_result(event.type)

    listening = [listen(target, name, end) for name in (success, failure)]
    if await asyncio.shield(ended) == failure:
        raise _refusal(target.error)


def _refusal(error: Any) -> OSError:
    return OSError("full" if getattr(error, "name", "") == "QuotaExceededError" else "switched off")
