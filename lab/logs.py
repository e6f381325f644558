"""The kubelet's endpoint for logs: a pod's log is its `lab/log` annotation."""

import ssl
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from api import Api
from statuses import now, setting


def serve(api: Api, certificate: Path, key: Path) -> int:
    """Serves in the background, on the port that it returns."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            url = urlsplit(self.path)
            parts, query = url.path.split("/"), parse_qs(url.query)
            if len(parts) != 5 or parts[1] != "containerLogs":
                self.send_error(404)
                return
            pod = api.call("GET", f"/api/v1/namespaces/{parts[2]}/pods/{parts[3]}")
            stamp = f"{now()} " if "timestamps" in query else ""
            lines = setting(pod, "log", "").splitlines()
            self.send_response(200)
            self.end_headers()
            self.wfile.write("".join(f"{stamp}{line}\n" for line in lines).encode())

    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.socket = tls.wrap_socket(server.socket, server_side=True)
    threading.Thread(target=server.serve_forever, args=(3600,), daemon=True).start()
    return server.server_port
