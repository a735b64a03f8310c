"""A loopback server that speaks enough of OpenAI's chat API for the real LiteLLM."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def completion(text, finish_reason="stop", logprobs=None):
    """The body of a chat response that gives this text."""
    message = {"role": "assistant", "content": text}
    choice = {"index": 0, "message": message, "finish_reason": finish_reason, "logprobs": logprobs}
    usage = {"prompt_tokens": 7, "completion_tokens": 3, "total_tokens": 10}
    return {
        "id": "1",
        "object": "chat.completion",
        "model": "m",
        "choices": [choice],
        "usage": usage,
    }


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        self.server.headers.append(str(self.headers))
        answer = self.server.respond(request)
        answer = completion(answer) if isinstance(answer, str) else answer
        status, body, *more = answer if isinstance(answer, tuple) else (200, answer)
        headers = more[0] if more else {"Retry-After-Ms": "1"}
        payload = body if isinstance(body, bytes) else json.dumps(body).encode()
        with suppress(OSError):  # the client may have timed out
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(payload)))
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(payload)

    def log_message(self, *arguments):
        pass


class ModelServer(ThreadingHTTPServer):
    """A model on a loopback port, which keeps every request that it gets.

    `respond` takes a request and gives text, a response body, or a tuple of a status, a body and
    optionally headers.
    """

    request_queue_size = 128

    def __init__(self, respond=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.respond = respond
        self.requests = []
        self.headers = []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    @property
    def prompts(self):
        return [request["messages"][-1]["content"] for request in self.requests]

    def backend(self, **settings):
        """The `backend` option that reaches this server."""
        return {
            "model": "openai/m",
            "api_base": f"http://127.0.0.1:{self.server_port}/v1",
            **settings,
        }
