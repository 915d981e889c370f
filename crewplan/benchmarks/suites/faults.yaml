# MAP-THOR under each kind of fault, with twice the step limit. Each kind is a tier.
name: faults
clock: steps
include:
  - {suite: map-thor, tier: action_failure, more_steps: 2, faults: {action_failure: 0.2}}
  - {suite: map-thor, tier: silent_failure, more_steps: 2, faults: {silent_failure: 0.2}}
  - {suite: map-thor, tier: missed_sighting, more_steps: 2, faults: {missed_sighting: 0.2}}
  - {suite: map-thor, tier: mistaken_sighting, more_steps: 2, faults: {mistaken_sighting: 0.2}}
  - {suite: map-thor, tier: object_moves, more_steps: 2, faults: {object_moves: 1}}
  - {suite: map-thor, tier: robot_loss, more_steps: 2, faults: {robot_loss: 1}}
  - {suite: map-thor, tier: message_loss, more_steps: 2, faults: {message_loss: 0.3}}
  - {suite: map-thor, tier: message_delay, more_steps: 2, faults: {message_delay: 0.3}}
  - suite: map-thor
    tier: combined
    more_steps: 2
    faults: {action_failure: 0.2, object_moves: 1, robot_loss: 1}
