#!/usr/bin/env bash
# Runs the binaries of the build folder $1 on an emulated CPU of 2008, where an
# instruction that leaked from a fast backend would stop them.
set -euo pipefail

build=$(realpath "$1")
old() { qemu-x86_64 -cpu Nehalem "$@"; }
cd "$(mktemp -d)"
trap 'rm -r "$PWD"' EXIT

old "$build/tests/bin/arithmetic_test" --gtest_brief=1 --gtest_filter='Backend.*:All/FieldTest.*'
old "$build/tests/bin/sike_vectors_test" --gtest_brief=1 --gtest_filter='*ChosenBackend/p434'
old "$build/tests/bin/yoo_test" --gtest_brief=1 --gtest_filter='*AnotherMessage*'

sidh=("$build/bin/isosign" --allow-broken sidh)
party=(--prime p751 --side bob)
"${sidh[@]}" keygen "${party[@]}" --out secret
"${sidh[@]}" public "${party[@]}" secret --out native.key
old "${sidh[@]}" public "${party[@]}" secret --out emulated.key
cmp native.key emulated.key

for backend in mulx ifma; do
  if old "$build/bin/isosignd" --data-dir data --backend "$backend" 2>error; then
    echo "isosignd accepted the $backend backend" >&2
    exit 1
  fi
  grep "the $backend backend needs" error
done
