#!/usr/bin/env bash
# The object $1 is compiled for AVX-512. If it defined an inline function that
# other objects use too, the linker might pick that copy for all of them.
set -euo pipefail

functions=$(nm --defined-only --demangle "$1" | grep ' [TW] ' | cut -d ' ' -f 3-)
echo "$functions"
[[ $functions == 'isosign::IfmaKernels(isosign::Prime const&)' ]]
