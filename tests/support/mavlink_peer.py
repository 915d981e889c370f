"""A MAVSDK ground station and autopilot in this process, joined by queues and not by a socket."""

import queue
import threading
from contextlib import contextmanager

from mavsdk import ComponentType, Configuration, Mavsdk
from mavsdk.plugins.mission_raw import MissionRaw
from mavsdk.plugins.mission_raw_server import MissionRawServer


@contextmanager
def ground_station():
    """Its `MissionRaw` plug-in, connected to an autopilot that keeps what is uploaded."""
    kinds = ComponentType.AUTOPILOT, ComponentType.GROUND_STATION
    autopilot, station = (Mavsdk(Configuration.create_with_component_type(kind)) for kind in kinds)
    wire = queue.SimpleQueue()

    def carry():
        for receiver, data in iter(wire.get, None):
            receiver.pass_received_raw_bytes(data)

    with autopilot, station:
        for sender, receiver in ((autopilot, station), (station, autopilot)):
            sender.add_any_connection("raw://")
            sender.subscribe_raw_bytes_to_be_sent(lambda data, receiver=receiver: wire.put((receiver, data)))
        carrier = threading.Thread(target=carry)
        carrier.start()
        try:
            server = MissionRawServer(autopilot.server_component())
            client = MissionRaw(station.first_autopilot(30))
            yield client
            # MAVSDK can crash if it is torn down amid traffic, so one more exchange drains the wire first.
            client.clear_mission()
        finally:
            wire.put(None)
            carrier.join()
        client.destroy()
        server.destroy()
