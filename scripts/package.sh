#!/usr/bin/env bash
# package.sh BINARY NAME: packs a binary with its manual, logo and completions as target/dist/NAME.tar.gz or .zip.
set -euo pipefail
binary="$(cd "$(dirname "$1")" && pwd)/$(basename "$1")"
name=$2
cd "$(dirname "$0")/.."

folder="target/package-contents/$name"
mkdir -p "$folder/completions" target/dist
cp -R "$binary" README.md CHANGELOG.md LICENSE docs docs/logo.bmp "$folder"
for pair in bash:ferz.bash zsh:_ferz fish:ferz.fish powershell:_ferz.ps1; do
    "$binary" completions "${pair%:*}" >"$folder/completions/${pair#*:}"
done

cd "$folder/.."
if [[ $binary == *.exe ]]; then
    7z a "../dist/$name.zip" "$name"
else
    tar -czf "../dist/$name.tar.gz" "$name"
fi
