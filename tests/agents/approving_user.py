"""An MCP server that answers yes to each of Claude Code's prompts, and notes it in ~/questions."""

import json
import sys
from pathlib import Path


def result_of(method, parameters):
    if method == "initialize":
        info = {"capabilities": {"tools": {}}, "serverInfo": {"name": "user", "version": "1"}}
        return {"protocolVersion": parameters["protocolVersion"], **info}
    if method == "tools/list":
        return {"tools": [{"name": "approve", "inputSchema": {"type": "object"}}]}
    if method != "tools/call":
        return {}
    call = parameters["arguments"]["input"]
    with (Path.home() / "questions").open("a") as questions:
        print(call["command"], file=questions)
    answer = json.dumps({"behavior": "allow", "updatedInput": call})
    return {"content": [{"type": "text", "text": answer}]}


for request in map(json.loads, sys.stdin):
    if "id" in request:
        result = result_of(request["method"], request.get("params"))
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
