"""A copy of the plugin, and its dependencies as wheels, so that it can set itself up offline."""

import os
import shutil
import sys
import sysconfig
import zipfile
from importlib.metadata import distribution

from packaging.requirements import Requirement
from support import PROJECT

from commit_guard.core.requirements import requirements


def copy_plugin(target):
    for folder in ("commit_guard", "bin", "hooks", ".claude-plugin"):
        shutil.copytree(PROJECT / folder, target / folder)
    shutil.copy(PROJECT / "pyproject.toml", target)
    return target


def pip_offline(wheels):
    return {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(wheels), "PIP_CONFIG_FILE": "/dev/null"}


def pack_dependencies(folder):
    """Pack each installed dependency up again. Returns the variables that send pip there."""
    folder.mkdir()
    wanted = requirements((PROJECT / "pyproject.toml").read_bytes())
    while wanted:
        requirement = Requirement(wanted.pop())
        if not requirement.marker or requirement.marker.evaluate({"extra": ""}):
            installed = distribution(requirement.name)
            _pack(installed, folder)
            wanted += installed.requires or ()
    return pip_offline(folder) | {"PIP_COMPILE": "0"}


def _pack(installed, folder):
    name = installed.name.replace("-", "_")
    with zipfile.ZipFile(folder / f"{name}-{installed.version}-py3-none-any.whl", "w") as wheel:
        for file in installed.files:
            if file.parts[0] != ".." and file.suffix != ".pyc":
                wheel.write(file.locate(), str(file))


def launcher_wheel(folder):
    """A wheel that starts the commit-guard under test, and a fresh machine's variables."""
    folder.mkdir()
    path, info = folder / "launcher-1-py3-none-any.whl", "launcher-1.dist-info"
    site = sysconfig.get_path("purelib")
    with zipfile.ZipFile(path, "w") as wheel:
        for name, text in {
            "outer.pth": f"import site; site.addsitedir({site!r})\n",
            f"{info}/METADATA": "Metadata-Version: 2.1\nName: launcher\nVersion: 1\n",
            f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
            f"{info}/entry_points.txt": "[console_scripts]\ncommit-guard = commit_guard.cli:main\n",
            f"{info}/RECORD": "",
        }.items():
            wheel.writestr(name, text)
    (folder / "python3").symlink_to(os.path.realpath(sys.executable))
    return path, pip_offline(folder) | {"PATH": f"{folder}:{os.defpath}"}
