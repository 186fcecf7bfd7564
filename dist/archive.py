#!/usr/bin/env python3
"""Builds an archive of Deedbook with its own Java runtime, for this platform, and prints its path.

The same sources and the same JDK give the same bytes.
"""

import gzip
import hashlib
import os
import platform
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from datetime import datetime
from pathlib import Path
from xml.etree import ElementTree

CHECKOUT = Path(__file__).resolve().parents[1]
MAVEN = [str(CHECKOUT / ("mvnw.cmd" if os.name == "nt" else "mvnw")), "--batch-mode"]
POM = ElementTree.parse(CHECKOUT / "pom.xml")

# Earlier runtimes cannot create the AOT class cache that the launcher uses.
JAVA_VERSION_MIN = 25
MODULES = [
    "java.management",
    "java.naming",
    "java.net.http",
    "java.security.jgss",
    "java.sql",
    "jdk.httpserver",
    "jdk.security.auth",
    "jdk.unsupported",
]
FILES_BY_DIRECTORY = {
    ".": ["deedbook", "deedbook.cmd", "LICENSE", "THIRD-PARTY.txt"],
    "lib": ["apps/cli/jvm.options", "apps/cli/train"],
}


def run_command(*command: str | Path) -> str:
    result = subprocess.run(command, cwd=CHECKOUT, capture_output=True, text=True)
    if result.returncode != 0:
        sys.exit(f"{result.stdout}{result.stderr}{command[0]} exited with {result.returncode}.")
    return result.stdout


def find_jdk() -> Path:
    """The JDK that Maven builds with."""
    match = re.search(r"Java version: (\d+).*runtime: (.*)", run_command(*MAVEN, "--version"))
    if not match or int(match[1]) < JAVA_VERSION_MIN:
        sys.exit(f"The archive needs a JDK, version {JAVA_VERSION_MIN} or later. Set JAVA_HOME.")
    return Path(match[2])


def copy_jar(target: Path) -> None:
    """Omits Cedar's native libraries for other systems, which are a third of the jar."""
    system = platform.system().lower().replace("darwin", "macos")
    with (
        zipfile.ZipFile(CHECKOUT / "apps/cli/target/deedbook.jar") as source_jar,
        zipfile.ZipFile(target, "w") as target_jar,
    ):
        for entry in source_jar.infolist():
            if not re.match(f"jne/(?!{system}/)", entry.filename):
                target_jar.writestr(entry, source_jar.read(entry))


def assemble_distribution(root: Path, jdk: Path) -> None:
    size_options = ["--no-header-files", "--no-man-pages", "--strip-java-debug-attributes"]
    run_command(
        jdk / "bin/jlink",
        "--add-modules",
        ",".join(MODULES),
        *size_options,
        "--output",
        root / "runtime",
    )
    for directory, files in FILES_BY_DIRECTORY.items():
        (root / directory).mkdir(exist_ok=True)
        for file in files:
            shutil.copy(CHECKOUT / file, root / directory)
    copy_jar(root / "lib/deedbook.jar")
    # This names the class cache, since the JVM would use one that was made from another jar.
    build_hash = hashlib.sha256()
    for file in ["lib/deedbook.jar", "lib/jvm.options", "runtime/lib/modules"]:
        build_hash.update((root / file).read_bytes())
    (root / "lib/build-id").write_bytes(f"{build_hash.hexdigest()[:16]}\n".encode())


def normalize_metadata(member: tarfile.TarInfo) -> tarfile.TarInfo:
    """Removes the owner, modification time and umask, so that the archive is reproducible."""
    timestamp = POM.findtext("{*}properties/{*}project.build.outputTimestamp", "")
    member.mtime = int(datetime.strptime(timestamp, "%Y-%m-%dT%H:%M:%S%z").timestamp())
    member.mode = 0o755 if member.mode & 0o100 else 0o644
    member.uid = member.gid = 0
    member.uname = member.gname = ""
    return member


def write_archive(root: Path, archive: Path) -> None:
    with (
        gzip.GzipFile(archive, "wb", compresslevel=6, mtime=0) as compressed,
        tarfile.open(fileobj=compressed, mode="w") as tar,
    ):
        tar.add(root, root.name, filter=normalize_metadata)


def main() -> None:
    jdk = find_jdk()
    run_command(
        *MAVEN, "-Dmaven.test.skip", "--projects", "apps/cli", "--also-make", "package"
    )
    name = f"deedbook-{POM.findtext('{*}version')}"
    target = CHECKOUT / "dist/target"
    target.mkdir(exist_ok=True)
    archive = f"{name}-{platform.system()}-{platform.machine()}.tar.gz".lower()
    with tempfile.TemporaryDirectory(dir=target) as temp_directory:
        assemble_distribution(Path(temp_directory, name), jdk)
        write_archive(Path(temp_directory, name), Path(temp_directory, archive))
        print(Path(temp_directory, archive).replace(target / archive))


if __name__ == "__main__":
    main()
