"""A loopback server that speaks OpenAI's Chat Completions and Responses, and Gemini's generateContent."""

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
    fields: dict = field(default_factory=dict)  # more of the error, in the provider's own terms
    headers: dict = field(default_factory=dict)


@dataclass
class Cut:
    """An answer that reached the limit on output tokens."""

    text: str


@dataclass
class Reasoned:
    """Tool calls, with the opaque reasoning state that must come back."""

    calls: list
    state: str


def openai_body(step):
    if isinstance(step, dict):  # embeddings, or a webhook's answer
        return step
    if isinstance(step, Failure):
        return {"error": {"message": step.message, "type": "server_error", "param": None, "code": None} | step.fields}
    message, finish = {"role": "assistant", "content": step}, "stop"
    if step is BLOCKED:
        message, finish = {"role": "assistant", "content": None, "refusal": "I can't help."}, "content_filter"
    elif isinstance(step, Cut):
        message, finish = {"role": "assistant", "content": step.text}, "length"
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


def responses_body(step):
    if isinstance(step, Failure):
        return openai_body(step)
    if isinstance(step, Reasoned):
        body = responses_body(step.calls)
        body["output"].insert(0, {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": step.state})
        return body
    if isinstance(step, list):
        calls = [{"name": call["name"], "arguments": json.dumps(call["args"])} for call in step]
        output = [{"type": "function_call", "call_id": f"call_{n}"} | call for n, call in enumerate(calls)]
    else:
        part = {"type": "output_text", "text": step.text if isinstance(step, Cut) else step, "annotations": []}
        output = [{"type": "message", "id": "msg_1", "role": "assistant", "status": "completed", "content": [part]}]
    cut = {"status": "incomplete", "incomplete_details": {"reason": "max_output_tokens"}}
    body = {"id": "resp_1", "object": "response", "created_at": 1, "model": "mock", "output": output}
    return body | (cut if isinstance(step, Cut) else {"status": "completed"})


def gemini_body(step):
    if isinstance(step, Reasoned):
        body = gemini_body(step.calls)
        body["candidates"][0]["content"]["parts"][0]["thoughtSignature"] = step.state
        return body
    if isinstance(step, dict):
        return step
    if isinstance(step, Failure):
        info = {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": f"{step.retry_after}s"}
        error = {"code": step.status, "message": step.message, "status": _STATUSES.get(step.status, "INTERNAL")}
        return {"error": error | {"details": [info] if step.retry_after else []} | step.fields}
    usage = {"usageMetadata": {"promptTokenCount": 100, "candidatesTokenCount": 10, "totalTokenCount": 110}}
    if step is BLOCKED:
        return {"promptFeedback": {"blockReason": "SAFETY"}} | usage
    step, finish = (step.text, "MAX_TOKENS") if isinstance(step, Cut) else (step, "STOP")
    calls = isinstance(step, list) and [{"functionCall": {"name": c["name"], "args": c["args"]}} for c in step]
    content = {"role": "model", "parts": calls or [{"text": step or ""}]}
    return {"candidates": [{"content": content, "finishReason": finish, "index": 0}]} | usage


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
        is_gemini = "/models/" in self.path
        body_of = gemini_body if is_gemini else responses_body if self.path.endswith("/responses") else openai_body
        payload = json.dumps(body_of(step)).encode()
        self.send_response(step.status if isinstance(step, Failure) else 200)
        if getattr(step, "retry_after", None) and not is_gemini:
            self.send_header("Retry-After", str(step.retry_after))
        for name, text in getattr(step, "headers", {}).items():
            self.send_header(name, text)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(payload)))
        self.end_headers()
        self.wfile.write(payload)

    def log_message(self, *_):
        pass
