from graphlib import TopologicalSorter

import grimp


def test_no_module_imports_itself_by_any_route():
    """Imports inside functions, and those for the type checker alone, count too."""
    graph = grimp.build_graph("crewplan", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) > 100  # It raises, and names any circle.
