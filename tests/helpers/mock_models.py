"""A model that makes scripted tool calls, one a turn, in each vendor's streaming API."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def stream(*events):
    """Server-sent events. Those with a type are named after it."""
    names = (f"event: {event['type']}\n" if "type" in event else "" for event in events)
    return "".join(f"{n}data: {json.dumps(e)}\n\n" for n, e in zip(names, events, strict=True))


class Messages:
    """Anthropic's API, which Claude Code, Copilot and OpenCode can all use."""

    @staticmethod
    def results(request):
        contents = [message["content"] for message in request.get("messages", ())]
        blocks = [block for content in contents if isinstance(content, list) for block in content]
        return [block.get("content") for block in blocks if block["type"] == "tool_result"]

    @staticmethod
    def reply(turn, call):
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "Done."}
        if call:
            block = {"type": "tool_use", "id": f"toolu_{turn}", "name": call[0], "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(call[1])}
        usage = {"input_tokens": 1, "output_tokens": 1}
        message = {"id": f"msg_{turn}", "type": "message", "role": "assistant", "model": "mock"}
        ending = {"stop_reason": "tool_use" if call else "end_turn"}
        return stream(
            {"type": "message_start", "message": message | {"content": [], "usage": usage}},
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": ending, "usage": usage},
            {"type": "message_stop"},
        )


class Responses:
    """OpenAI's API. A call whose arguments are text goes to a free-form tool."""

    @staticmethod
    def results(request):
        return [item["output"] for item in request["input"] if "output" in item]

    @staticmethod
    def reply(turn, call):
        text = [{"type": "output_text", "text": "Done."}]
        item = {"type": "message", "role": "assistant", "content": text}
        if call:
            namespace, _, name = call[0].rpartition("__")
            item = {"call_id": f"call_{turn}", "name": name, "namespace": namespace or None}
            if isinstance(call[1], str):
                item |= {"type": "custom_tool_call", "input": call[1]}
            else:
                item |= {"type": "function_call", "arguments": json.dumps(call[1])}
        response = {"id": f"resp_{turn}"}
        return stream(
            {"type": "response.created", "response": response},
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": response},
        )


class GenerateContent:
    """Google's API."""

    @staticmethod
    def results(request):
        parts = [part for content in request["contents"] for part in content["parts"]]
        return [part["functionResponse"] for part in parts if "functionResponse" in part]

    @staticmethod
    def reply(turn, call):
        part = {"functionCall": {"name": call[0], "args": call[1]}} if call else {"text": "Done."}
        content = {"role": "model", "parts": [part]}
        return stream({"candidates": [{"content": content, "finishReason": "STOP"}]})


class ChatStream:
    """Augment's API, which answers in lines of JSON."""

    @staticmethod
    def results(request):
        turns = [*(turn["request_nodes"] for turn in request["chat_history"]), request["nodes"]]
        nodes = [node.get("tool_result_node") for turn in turns for node in turn]
        return [node["content"] for node in nodes if node]

    @staticmethod
    def reply(turn, call):
        if not call:
            return json.dumps({"text": "Done.", "stop_reason": 1}) + "\n"
        use = {"tool_use_id": f"t{turn}", "tool_name": call[0], "input_json": json.dumps(call[1])}
        node = {"id": 1, "type": 5, "content": "", "tool_use": use}
        return json.dumps({"text": "", "nodes": [node], "stop_reason": 3}) + "\n"


APIS = {
    "/messages": Messages,
    "/responses": Responses,
    ":streamGenerateContent": GenerateContent,
    "/chat-stream": ChatStream,
}
FIXED_REPLIES = {
    "/get-models": {"default_model": "mock", "models": [], "feature_flags": {"enable_hooks": True}},
}


class MockModel(ThreadingHTTPServer):
    """`calls` are (tool, arguments). `results` is what the model was told of each."""

    def __init__(self, port, calls):
        super().__init__(("127.0.0.1", port), Handler)
        self.calls = calls
        self.requests = []
        self.results = []
        self.turns = {}
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def respond(self, api, request):
        self.requests.append(request)
        if not (
            request.get("tools") or request.get("tool_definitions")
        ):  # a side question, such as the session's title
            return api.reply(0, None)
        self.results = api.results(request)
        turn = len(self.results)
        self.turns[turn] = request
        return api.reply(turn, self.calls[turn] if turn < len(self.calls) else None)


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        path = self.path.partition("?")[0]
        api = next((api for ending, api in APIS.items() if path.endswith(ending)), None)
        if api:
            self._send("text/event-stream", self.server.respond(api, json.loads(body)))
        elif path in FIXED_REPLIES:
            self._send("application/json", json.dumps(FIXED_REPLIES[path]))
        else:
            self.send_error(404)

    def _send(self, content_type, text):
        reply = text.encode()
        self.send_response(200)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply)

    def log_message(self, *_):
        pass
