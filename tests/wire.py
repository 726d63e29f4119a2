"""A loopback server that speaks OpenAI's Chat Completions and Gemini's generateContent."""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

HANG, DROP, BLOCKED = object(), object(), object()
_STATUSES = {400: "INVALID_ARGUMENT", 401: "UNAUTHENTICATED", 429: "RESOURCE_EXHAUSTED", 503: "UNAVAILABLE"}


@dataclass
class Failure:
    status: int
    message: str = "failed"
    retry_after: float | None = None


def openai_body(step):
    if isinstance(step, dict):  # embeddings, or a webhook's answer
        return step
    if isinstance(step, Failure):
        return {"error": {"message": step.message, "type": "server_error", "param": None, "code": None}}
    message, finish = {"role": "assistant", "content": step}, "stop"
    if step is BLOCKED:
        message, finish = {"role": "assistant", "content": None, "refusal": "I can't help."}, "content_filter"
    elif isinstance(step, list):
        functions = [{"name": call["name"], "arguments": json.dumps(call["args"])} for call in step]
        calls = [{"id": f"call_{n}", "type": "function", "function": f} for n, f in enumerate(functions)]
        message, finish = {"role": "assistant", "content": None, "tool_calls": calls}, "tool_calls"
    return {
        "id": "chatcmpl-1",
        "object": "chat.completion",
        "created": 1,
        "model": "mock",
        "choices": [{"index": 0, "message": message, "finish_reason": finish}],
        "usage": {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110},
    }


def gemini_body(step):
    if isinstance(step, Failure):
        info = {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": f"{step.retry_after}s"}
        error = {"code": step.status, "message": step.message, "status": _STATUSES.get(step.status, "INTERNAL")}
        return {"error": error | {"details": [info] if step.retry_after else []}}
    usage = {"usageMetadata": {"promptTokenCount": 100, "candidatesTokenCount": 10, "totalTokenCount": 110}}
    if step is BLOCKED:
        return {"promptFeedback": {"blockReason": "SAFETY"}} | usage
    calls = isinstance(step, list) and [{"functionCall": {"name": c["name"], "args": c["args"]}} for c in step]
    content = {"role": "model", "parts": calls or [{"text": step or ""}]}
    return {"candidates": [{"content": content, "finishReason": "STOP", "index": 0}]} | usage


@dataclass
class Wire:
    """Answers each request with the next step; a function is asked each time, with the request's body."""

    steps: object = field(default_factory=list)
    requests: list = field(default_factory=list)

    def __enter__(self):
        self.closing = threading.Event()
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), type("Handler", (_Handler,), {"wire": self}))
        self.url = f"http://127.0.0.1:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.server.shutdown()
        self.server.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        wire, body = self.wire, json.loads(raw := self.rfile.read(int(self.headers["Content-Length"])))
        wire.requests.append({"path": self.path, "headers": self.headers, "body": body, "raw": raw})
        step = wire.steps(body) if callable(wire.steps) else wire.steps.pop(0) if wire.steps else ""
        if step is HANG:
            wire.closing.wait()
        if step is HANG or step is DROP:
            return
        is_gemini = "generateContent" in self.path
        payload = json.dumps((gemini_body if is_gemini else openai_body)(step)).encode()
        self.send_response(step.status if isinstance(step, Failure) else 200)
        if getattr(step, "retry_after", None) and not is_gemini:
            self.send_header("Retry-After", str(step.retry_after))
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(payload)))
        self.end_headers()
        self.wfile.write(payload)

    def log_message(self, *_):
        pass
