#!/usr/bin/env python3
"""Serves one channel of a BIOPAC MP150 or MP160 to spiderlab's tcp: sensor.

AcqKnowledge must be running, with its Network Data Transfer licence, and the channel must be
calibrated in microsiemens. This has been run against a stand-in only, never against AcqKnowledge.
For another device, keep serve() and replace acquire().
"""
import argparse
import itertools
import socket
import struct
import sys
import xmlrpc.client


def split(stream, dividers):
    """Yields (channel, value). At tick i, each channel whose divider divides i sends a double."""
    for tick in itertools.count():
        for channel, divider in dividers.items():
            if tick % divider == 0:
                value = stream.read(8)
                if len(value) < 8:
                    return
                yield channel, struct.unpack("<d", value)[0]


def acquire(server, wanted, data_address):
    """Starts an acquisition, and yields the wanted channel's values as they come."""
    acq = xmlrpc.client.ServerProxy(f"http://{server}/RPC2").acq
    if acq.getAcquisitionInProgress():
        sys.exit("AcqKnowledge is acquiring; stop it, since the bridge starts it itself")
    acq.changeTransportType("tcp")
    acq.changeDataConnectionMethod("single")
    dividers = {}
    for index in sorted(acq.getEnabledChannels("analog")):
        channel = {"type": "analog", "index": index}
        acq.changeDataType(channel, {"type": "double", "endian": "little"})
        acq.changeDataDeliveryEnabled(channel, True)
        dividers[index] = acq.getDownsamplingDivider(channel)
    if wanted not in dividers:
        sys.exit(f"analog channel {wanted} is not enabled; choose from {list(dividers)}")

    # For data it is AcqKnowledge that connects to us.
    with socket.create_server((data_address, acq.getSingleConnectionModePort())) as listener:
        print(f"rate={acq.getSamplingRate() / dividers[wanted]:g}", file=sys.stderr)
        acq.toggleAcquisition()
        stream = listener.accept()[0].makefile("rb")
    return (value for channel, value in split(stream, dividers) if channel == wanted)


def serve(listener, values):
    """One number a line to the latest client. What nobody is there to read is dropped, not kept."""
    listener.setblocking(False)
    client = None
    for value in values:
        try:
            client = listener.accept()[0]
            client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            client.settimeout(1)
        except BlockingIOError:
            pass
        try:
            if client:
                client.sendall(b"%.6f\n" % value)
        except OSError:
            client = None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("server", help="HOST:PORT from AcqKnowledge's networking preferences")
    parser.add_argument("--channel", type=int, default=0, help="analog channel, counted from 0")
    parser.add_argument("--port", type=int, default=7490, help="for tcp:127.0.0.1:PORT")
    parser.add_argument("--data-address", default="127.0.0.1",
                        help="this computer's address, as AcqKnowledge reaches it")
    args = parser.parse_args()
    try:
        listener = socket.create_server(("127.0.0.1", args.port))
        serve(listener, acquire(args.server, args.channel, args.data_address))
    except (OSError, xmlrpc.client.Error) as error:
        sys.exit(f"{error}; check the addresses, and that Network Data Transfer is on")


if __name__ == "__main__":
    main()
