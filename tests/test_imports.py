import graphlib

import grimp
import pytest


def test_no_circle_of_imports_passes_through_a_package():
    """`make lint` looks for circles among siblings. This also finds those between a package's start and its modules."""
    graph = grimp.build_graph("analyzer", exclude_type_checking_imports=True, cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    try:
        graphlib.TopologicalSorter(imports).prepare()
    except graphlib.CycleError as error:
        pytest.fail(" is imported by ".join(error.args[1]))
