"""Hatchling's hook: make builds the compiled parts of the wheel."""

import subprocess
import sysconfig
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class MakeHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        headers = sysconfig.get_path("include")
        subprocess.run(["make", "python", f"PYTHON_INCLUDE={headers}"], cwd=self.root, check=True)
        package = Path(self.root, "build/python/dendra")
        platform = sysconfig.get_platform().replace("-", "_").replace(".", "_")
        build_data["tag"] = f"cp311-abi3-{platform}"
        build_data["pure_python"] = False
        for built in package.rglob("*.so"):
            build_data["force_include"][str(built)] = str(built.relative_to(package.parent))
