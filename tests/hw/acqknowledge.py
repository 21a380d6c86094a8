"""A stand-in for AcqKnowledge's Network Data Transfer. It prints its address, then serves."""
import socket
import sys
import threading
import time
from xmlrpc.server import SimpleXMLRPCServer

DATA_PORT = int(sys.argv[1])
# Two ticks of two channels with dividers 1 and 2: (5.25, 1.0), then (5.5).
TICKS = bytes.fromhex("0000000000001540 000000000000F03F 0000000000001640")


def send_data():
    with socket.create_connection(("127.0.0.1", DATA_PORT)) as bridge:
        while True:
            bridge.sendall(TICKS)
            time.sleep(0.02)


METHODS = {
    "getAcquisitionInProgress": lambda: False,
    "changeTransportType": lambda kind: 0,
    "changeDataConnectionMethod": lambda method: 0,
    "getEnabledChannels": lambda kind: [0, 1],
    "changeDataType": lambda channel, kind: 0,
    "changeDataDeliveryEnabled": lambda channel, enabled: 0,
    "getDownsamplingDivider": lambda channel: channel["index"] + 1,
    "getSamplingRate": lambda: 100.0,
    "getSingleConnectionModePort": lambda: DATA_PORT,
    "toggleAcquisition": lambda: threading.Thread(target=send_data).start() or 0,
}

server = SimpleXMLRPCServer(("127.0.0.1", 0), logRequests=False)
for name, method in METHODS.items():
    server.register_function(method, "acq." + name)
print("%s:%d" % server.server_address, flush=True)
server.serve_forever()
