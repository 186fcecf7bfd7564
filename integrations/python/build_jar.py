"""Puts the Java program into the wheel. Building it needs a JDK; installing the wheel does not."""

import os
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class BuildJar(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        maven = Path(self.root, "mvnw.cmd" if os.name == "nt" else "mvnw")
        goal = "--batch-mode -Dmaven.test.skip --projects apps/cli --also-make package"
        subprocess.run([maven, *goal.split()], cwd=self.root, check=True)
        for name in ["target/deedbook.jar", "jvm.options"]:
            file = Path(self.root, "apps/cli", name)
            build_data["force_include"][str(file)] = f"deedbook/{file.name}"
