"""Spell JSON-RPC frames briefly, for the tests of `validate`."""


def call(method, params=None, id=None):
    given = {"params": params, "id": id}
    present = {key: value for key, value in given.items() if value is not None}
    return {"jsonrpc": "2.0", "method": method, **present}


def result(id, value):
    return {"jsonrpc": "2.0", "id": id, "result": value}


def refusal(id, code=-32602):
    return {"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": "No."}}
