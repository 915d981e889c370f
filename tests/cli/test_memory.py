from crewplan.planner.memory.key import key_path

RUN = ["run", "open the fridge", "--memory", "home.db"]


def test_the_commands_that_a_lost_key_names_bring_the_memory_back(command):
    assert command(*RUN).code == 0
    listed = command("memory", "list", "home.db", "--json").out
    key_path().unlink()
    refused = command(*RUN)
    assert refused.code == 2 and "crewplan memory adopt home.db" in " ".join(refused.err.split())
    assert command("memory", "list", "home.db", "--unverified", "--json").out == listed
    assert command("memory", "adopt", "home.db").code == 0
    assert command("memory", "list", "home.db", "--json").out == listed
    assert command(*RUN).code == 0
