# shellcheck shell=sh
# Sourced by ./deedbook and ./mvnw. Sets JAVA_HOME to a JDK that can build Deedbook, or exits.

# Prints the major version of the JDK in directory $1, or 0.
get_jdk_version() {
  version=0
  if [ -x "$1/bin/javac" ] && [ -r "$1/release" ]; then
    version=$(sed -n 's/^JAVA_VERSION="\([0-9]*\).*/\1/p' "$1/release")
  fi
  echo "${version:-0}"
}

find_jdk() {
  [ "$(get_jdk_version "${JAVA_HOME:-}")" -ge 25 ] && return
  javac_path=$(command -v javac) && javac_path=$(readlink -f "$javac_path") || javac_path=
  best_version=24
  best_home=
  for home in "${javac_path%/bin/javac}" /usr/lib/jvm/* /usr/java/* /opt/java/* \
    /Library/Java/JavaVirtualMachines/*/Contents/Home \
    /opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
    "${HOME:-}"/.sdkman/candidates/java/* "${HOME:-}"/.jdks/*; do
    version=$(get_jdk_version "$home")
    # Prefer 25, to which the build's checks are pinned, then the newest.
    [ "$version" -eq 25 ] && version=999
    if [ "$version" -gt "$best_version" ]; then
      best_version=$version
      best_home=$home
    fi
  done
  if [ -z "$best_home" ]; then
    echo "Deedbook needs a JDK, version 25 or later, and none was found." >&2
    echo "Install one from https://adoptium.net or your package manager, or set JAVA_HOME." >&2
    exit 65
  fi
  JAVA_HOME=$best_home
}

find_jdk
export JAVA_HOME
