# A mission: three drones survey a field with a mast in it, look at a roof, and then bring a repair kit.
#   crewplan fly configs/mission-farm.yaml --abort u2@120
version: 1
origin: {lat: 47.3977, lon: 8.5456, amsl_m: 488, geoid_m: 47.3}
start: "2027-05-01T09:00:00Z"
separation: {horizontal_m: 20, vertical_m: 10, time_s: 15}

fleet:
  - {id: u1, home: {lat: 47.3977, lon: 8.5450}, speed_mps: 10, climb_mps: 3, endurance_s: 1500, sensors: [camera]}
  - {id: u2, home: {lat: 47.3977, lon: 8.5456}, speed_mps: 10, climb_mps: 3, endurance_s: 1500, sensors: [camera]}
  - id: u3
    home: {lat: 47.3977, lon: 8.5462}
    speed_mps: 12
    climb_mps: 3
    endurance_s: 1200
    reserve: 0.25
    payload_kg: 1.5
    sensors: [camera]
    mitigations: {low_battery: land, link_lost: return}

airspace:
  ceiling_m: 120
  no_fly:
    - {id: mast, circle: {lat: 47.4003, lon: 8.5462, radius_m: 25}}

operation:
  - id: field
    survey:
      polygon:
        - {lat: 47.3990, lon: 8.5425}
        - {lat: 47.3992, lon: 8.5480}
        - {lat: 47.4014, lon: 8.5484}
        - {lat: 47.4017, lon: 8.5436}
      alt_m: 40
      spacing_m: 25
    needs: [camera]
  - id: roof
    inspect: {points: [{lat: 47.3981, lon: 8.5492}, {lat: 47.3984, lon: 8.5496}], alt_m: 30, hold_s: 10}
    needs: [camera]
  - {id: kit, deliver: {to: {lat: 47.3968, lon: 8.5485}, alt_m: 10, mass_kg: 1}, after: [roof], deadline_s: 900, priority: 1}
