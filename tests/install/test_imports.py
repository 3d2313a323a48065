from graphlib import TopologicalSorter

import grimp


def test_no_modules_import_each_other():
    """Imports inside a function, and those for types alone, count too."""
    graph = grimp.build_graph("footwork", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) == len(imports) > 100
