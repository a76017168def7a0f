"""moto's side of dev.firn.it.peer.Moto: a server on 127.0.0.1, which answers every request of Shell with its address."""

import json
import sys

from moto.server import ThreadedMotoServer

answers, sys.stdout = sys.stdout, sys.stderr
server = ThreadedMotoServer(ip_address="127.0.0.1", port=0)
server.start()
for _ in sys.stdin:
    print(json.dumps({"rows": [["http://%s:%d" % server.get_host_and_port()]]}), file=answers, flush=True)
server.stop()
