# A mission: after a flood, search the bank, check a bridge and bring medicine, while a helicopter has part
# of the sky. The bank's outline is in mission-flood-bank.geojson.
#   crewplan fly configs/mission-flood.yaml --abort heron@90:link_lost
version: 1
origin: {lat: 51.9600, lon: 5.6600, amsl_m: 8}

fleet:
  - {id: heron, home: {lat: 51.9600, lon: 5.6594}, speed_mps: 12, endurance_s: 1500, sensors: [camera, thermal]}
  - {id: tern, home: {lat: 51.9600, lon: 5.6600}, speed_mps: 12, endurance_s: 1500, sensors: [camera, thermal]}
  - {id: swift, home: {lat: 51.9600, lon: 5.6606}, speed_mps: 15, endurance_s: 900, sensors: [camera]}
  - {id: pelican, home: {lat: 51.9597, lon: 5.6603}, speed_mps: 9, endurance_s: 1000, payload_kg: 4}

airspace:
  no_fly:
    - id: substation
      polygon:
        - {lat: 51.9605, lon: 5.6622}
        - {lat: 51.9605, lon: 5.6636}
        - {lat: 51.9613, lon: 5.6636}
        - {lat: 51.9613, lon: 5.6622}
  reserved:
    - {id: helicopter, circle: {lat: 51.9622, lon: 5.6665, radius_m: 90}, alt_m: [0, 150], active_s: [0, 150]}

operation:
  - {id: bank, survey: {geojson: mission-flood-bank.geojson, alt_m: 50, spacing_m: 30}, needs: [thermal], priority: 2}
  - id: bridge
    inspect: {points: [{lat: 51.9620, lon: 5.6660}, {lat: 51.9625, lon: 5.6668}], alt_m: 25, hold_s: 20}
    needs: [camera]
  - {id: insulin, deliver: {to: {lat: 51.9606, lon: 5.6675}, alt_m: 8, mass_kg: 0.5}, deadline_s: 240, priority: 3}
  - {id: water, deliver: {to: {lat: 51.9590, lon: 5.6655}, alt_m: 8, mass_kg: 3}}
