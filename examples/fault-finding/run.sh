#!/usr/bin/env bash
# Turns a table of faults into a key, and finds one fault with it.
set -euo pipefail
here=$(dirname "$0")

asknext build pump-faults "$here/problem.yaml" "$here/faults.csv" --alias live
asknext show pump-faults --tree key
# The pump hums. The one further check that this calls for is answered from standard input.
echo good | asknext ask pump-faults --answer "sound on start=hums"
