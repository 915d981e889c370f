"""A world and a team that go on from order to order."""
