"""`crewplan list`."""

from crewplan.cli import options, terminal


def list_all(as_json: options.Json = False) -> None:
    """Show the planners, suites and environments."""
    from crewplan.benchmarks.suite import describe_suite, suite_names
    from crewplan.episodes.planner_spec import all_planner_names
    from crewplan.episodes.registry import world_names

    suites = {name: describe_suite(name) for name in suite_names()}
    sections = {"planners": all_planner_names(), "suites": suites, "environments": world_names()}
    if as_json:
        terminal.show_json(sections)
        return
    width = max(len(name) for entries in sections.values() for name in entries)
    for heading, entries in sections.items():
        terminal.say((heading.capitalize(), "bold"))
        for name, about in entries.items():
            terminal.say((f"  {name:<{width}}  ", "cyan"), about)
