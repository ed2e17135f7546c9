"""What import-linter cannot say of the layout."""

import ast
from graphlib import TopologicalSorter

import grimp
from support import PROJECT


def test_no_files_import_each_other():
    graph = grimp.build_graph("commit_guard", cache_dir=None)
    # The package itself only hands out the API's names, on first use.
    modules = graph.modules - {"commit_guard"}
    imports = {module: graph.find_modules_directly_imported_by(module) for module in modules}
    assert len(list(TopologicalSorter(imports).static_order())) >= len(modules)


def test_only_the_json_reader_uses_a_private_module_of_python():
    users = set()
    for path in (PROJECT / "commit_guard").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
            names += [node.module] if isinstance(node, ast.ImportFrom) else []
            if any(name.startswith("_") and name != "__future__" for name in names):
                users.add(path.name)
    assert users == {"json_object.py"}
