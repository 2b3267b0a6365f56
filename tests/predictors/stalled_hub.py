"""A model hub on loopback that accepts connections and does not answer."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@contextmanager
def stalled_hub(files=None, on_stall=lambda: None):
    """Yield its variables and the paths asked for. With `files`, it lists them and then stalls."""
    asked, over = [], threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            if self.path.startswith("/api/") and not self.path.startswith("/api/models/"):
                self.send_error(404)  # The client's own side requests would wait out its clock.
                return
            if not (files and self.path.startswith("/api/models/")):
                on_stall()
                over.wait()
                return
            siblings = [{"rfilename": name, "size": 1} for name in files]
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps({"id": "a/b", "siblings": siblings}).encode())

        do_HEAD = do_GET

        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        try:
            yield {"HF_ENDPOINT": address, "HF_HUB_OFFLINE": "0", "no_proxy": "127.0.0.1"}, asked
        finally:
            over.set()
            server.shutdown()
