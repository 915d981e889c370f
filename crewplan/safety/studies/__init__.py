"""The case studies of the Distributed Simplex paper, and two more, as `crewplan safety` runs them."""
