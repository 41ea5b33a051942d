# shellcheck shell=bash
# Installs pinned tools into a cache folder. Sourced by the other scripts.

openclaw_version=2026.9.6
codex_version=0.177.3
gemini_version=0.72.0
opencode_version=1.19.5
opencode_types_version=1.19.3
node_version=24.16.0
typescript_version=6.0.3
node_types_version=24.10.1
lancedb_version=0.40.0
arrow_version=18.1.0
stripe_node_version=23.4.0
golangci_version=2.12.2
cisco_version=2.3.2
sandbox_runtime_version=0.0.84

cache=${XDG_CACHE_HOME:-$HOME/.cache}/cikada-e2e
mkdir -p "$cache"

fail() {
  echo "${0##*/}: $*" >&2
  exit 1
}

need() {
  local program
  for program; do
    command -v "$program" >/dev/null || fail "$program is needed; install it and run this again"
  done
}

# OpenClaw runs on Node 24 from 24.16, and on 26.1 and later.
suits_openclaw() {
  "$1" -e '
    const [major, minor] = process.versions.node.split(".").map(Number);
    process.exit((major === 24 && minor >= 16) || major * 100 + minor >= 2601 ? 0 : 1);
  ' 2>/dev/null
}

# Puts a suitable node first on the PATH.
use_node() {
  if ! suits_openclaw node; then
    suits_openclaw "$cache/node/bin/node" || install_node
    PATH=$cache/node/bin:$PATH
    suits_openclaw node || fail "the Node in $cache/node does not run; install Node $node_version and run this again"
  fi
  need npm
}

install_node() {
  echo "Installing Node $node_version into $cache/node" >&2
  rm -rf "$cache/node"
  if command -v micromamba >/dev/null &&
    micromamba create --yes --quiet --prefix "$cache/node" --channel conda-forge "nodejs=$node_version" >&2; then
    return
  fi
  command -v npm >/dev/null || fail "Node $node_version is needed; install it, or micromamba or npm to have it fetched"
  npm_install "$cache/node" "node@$node_version"
  ln -s node_modules/node/bin "$cache/node/bin"
}

# npm_install FOLDER NAME@VERSION... replaces FOLDER unless it has those versions.
npm_install() {
  local folder=$1
  shift
  installed "$folder" "$@" && return
  echo "Installing $* into $folder" >&2
  rm -rf "$folder"
  mkdir -p "$folder"
  npm install --prefix "$folder" --save-exact --no-audit --no-fund --loglevel=error "$@" >&2
}

# npm writes this lock file last, so an interrupted installation does not count.
installed() {
  node -e '
    const [folder, ...wanted] = process.argv.slice(1);
    const { packages } = require(folder + "/node_modules/.package-lock.json");
    const have = Object.entries(packages).map(([path, { version }]) => path + "@" + version);
    process.exit(wanted.every((one) => have.includes("node_modules/" + one)) ? 0 : 1);
  ' "$@" 2>/dev/null
}

use_openclaw() {
  use_node
  npm_install "$cache/host" "openclaw@$openclaw_version"
}

use_codex() {
  use_node
  npm_install "$cache/codex" "@openai/codex@$codex_version"
}

use_gemini() {
  use_node
  npm_install "$cache/gemini" "@google/gemini-cli@$gemini_version"
}

# opencode-ai would fetch several builds and copy one, so the one binary is named.
use_opencode() {
  use_node
  npm_install "$cache/opencode" "opencode-$(node -p 'process.platform + "-" + process.arch')@$opencode_version"
}

use_opencode_types() {
  use_node
  npm_config_ignore_scripts=true npm_install "$cache/opencode-types" "@opencode-ai/plugin@$opencode_types_version"
}

use_hermes() {
  pip_install "$cache/hermes" e2e/hosts/testdata/hermes-requirements.txt --no-compile
}

use_mypy() {
  pip_install "$cache/mypy" scripts/mypy-requirements.txt --no-compile
}

use_typescript() {
  use_node
  npm_install "$cache/typescript" "typescript@$typescript_version" "@types/node@$node_types_version"
}

# LanceDB's optional packages are embedding models and every platform's binary, so the one binary is named.
use_lancedb() {
  use_node
  local platform
  platform=$(node -p 'process.platform + "-" + process.arch + (process.platform === "linux" ? "-gnu" : "")')
  npm_config_omit=optional npm_install "$cache/lancedb" \
    "@lancedb/lancedb@$lancedb_version" "@lancedb/lancedb-$platform@$lancedb_version" "apache-arrow@$arrow_version"
}

# Stripe's SDKs and Google's client.
use_sdks() {
  use_node
  npm_install "$cache/sdk-node" "stripe@$stripe_node_version"
  pip_install "$cache/sdk-python" cmd/cikada/testdata/sdk/requirements.txt
}

# pip_install FOLDER REQUIREMENTS [OPTION...] copies the list last, so an interrupted installation does not count.
pip_install() {
  local folder=$1 requirements=$2
  shift 2
  cmp -s "$requirements" "$folder/requirements.txt" && "$folder/bin/python3" -c '' 2>/dev/null && return
  echo "Installing $requirements into $folder" >&2
  need python3
  python3 -m venv --clear "$folder" >&2 || fail "Python's venv module is needed; install it and run this again"
  "$folder/bin/python3" -m pip install --quiet --disable-pip-version-check --no-deps --requirement "$requirements" "$@" >&2
  cp "$requirements" "$folder/requirements.txt"
}

use_tmux() {
  command -v tmux >/dev/null && return
  [[ -x $cache/tmux/bin/tmux ]] || micromamba create --yes --quiet --prefix "$cache/tmux" --channel conda-forge tmux >&2 ||
    fail "tmux is needed; install it, or micromamba to have it fetched"
  PATH=$PATH:$cache/tmux/bin
}

# conda-forge's build saves minutes of compiling. It does not know its own version, so the folder's name has it.
use_golangci() {
  local folder=$cache/golangci-$golangci_version
  if [[ ! -x $folder/bin/golangci-lint ]]; then
    echo "Installing golangci-lint $golangci_version into $folder" >&2
    command -v micromamba >/dev/null &&
      micromamba create --yes --quiet --prefix "$folder" --channel conda-forge "golangci-lint=$golangci_version" >&2 ||
      GOBIN=$folder/bin go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$golangci_version"
  fi
  PATH=$folder/bin:$PATH
  # A cache for each checkout: a shared one replays findings under another's paths, where it cannot read the nolint comments.
  GOLANGCI_LINT_CACHE=$cache/golangci-results/$(pwd -P | cksum | cut -d ' ' -f 1)
  export GOLANGCI_LINT_CACHE
}
