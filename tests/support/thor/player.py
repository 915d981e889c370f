"""A stand-in for AI2-THOR's Unity player, which speaks its pipe protocol. It is not AI2-THOR.

Faults on request: `--fault KIND`, at the start or `--on ACTION`, and then only `--in SCENE` if one is named.
"""

import argparse
import json
import os
import signal
import struct
import sys
import time

import msgpack

METADATA, RGB, IDS, THIRD_PARTY, PATCH, END = 1, 4, 9, 10, 11, 255
HEADER = struct.Struct("!BI")


def strike(fault):
    print(f"stand-in fault: {fault}", flush=True)
    if fault == "segfault":
        os.kill(os.getpid(), signal.SIGSEGV)
    if fault == "hang":
        time.sleep(600)
    os._exit(3)


def send(pipe, fields):
    for kind, body in [*fields, (END, b"")]:
        pipe.write(HEADER.pack(kind, len(body)))
        pipe.write(body)
    pipe.flush()


def requests(pipe):
    while header := pipe.read(HEADER.size):
        kind, length = HEADER.unpack(header)
        if kind != END:
            yield json.loads(pipe.read(length))


def serve(options, log):
    def stage(name):
        if options.on == name:
            strike(options.fault)

    stage("launch")
    with open(os.environ["AI2THOR_FIFO_SERVER_PIPE_PATH"], "wb") as out:  # noqa: PTH123
        stage("pipe")
        agent = {"screenWidth": options.size, "screenHeight": options.size, "thirdPartyCameras": []}
        agent |= {"lastActionSuccess": True, "errorCode": None, "actionReturn": None, "sceneName": ""}
        first = {"sequenceId": 0, "activeAgentId": 0, "thirdPartyCameras": [], "agents": [agent]}
        send(out, [(METADATA, msgpack.packb(first))])
        stage("greeting")
        from tests.support.thor.engine import Engine
        from tests.support.thor.replies import full_reply, pictures

        engine = Engine(options)
        with open(os.environ["AI2THOR_FIFO_CLIENT_PIPE_PATH"], "rb") as incoming:  # noqa: PTH123
            for request in requests(incoming):
                sequence, number = request.pop("sequenceId"), request.get("agentId", 0)
                struck = options.on == request["action"] and options.scene in (None, engine.scene_name)
                if struck and options.fault not in ("sequence", "refuse"):
                    strike(options.fault)
                result, is_patch = engine.perform(request, refuse=struck and options.fault == "refuse")
                print(json.dumps(request | {"pid": os.getpid(), "error": result["errorMessage"]}), file=log)
                if is_patch:
                    send(out, [(PATCH, msgpack.packb(result | {"agentId": number}))])
                    continue
                sequence += struck and options.fault == "sequence"
                images = zip((RGB, IDS, THIRD_PARTY), pictures(engine), strict=True)
                fields = [(kind, image) for kind, each in images for image in each]
                send(out, [(METADATA, full_reply(engine, sequence, number)), *fields])


def main():
    parser = argparse.ArgumentParser(allow_abbrev=False)
    parser.add_argument("--fault", choices=["exit", "segfault", "hang", "sequence", "refuse"])
    parser.add_argument("--on", help="an action, or launch, pipe or greeting")
    parser.add_argument("--in", dest="scene")
    parser.add_argument("--most-agents", type=int, default=6)
    parser.add_argument("--table", help="AI2-THOR's whole table of what goes where, as JSON")
    parser.add_argument("--log", default=os.devnull, help="gets a line of JSON for each action")
    parser.add_argument("-screen-width", dest="size", type=int, default=300)
    options, _ = parser.parse_known_args()
    with open(options.log, "a", buffering=1) as log:  # noqa: PTH123
        print(json.dumps({"action": "launch", "pid": os.getpid()}), file=log)
        serve(options, log)


if __name__ == "__main__":
    sys.exit(main())
