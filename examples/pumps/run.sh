#!/usr/bin/env bash
# Learns from past inspections, bills the policy on new ones, and decides one pump.
set -euo pipefail
here=$(dirname "$0")

asknext build pump-wear "$here/problem.yaml" "$here/../pumps.csv" --alias live
asknext evaluate pump-wear "$here/../pumps-new.csv"
asknext ask pump-wear -a Noise=rough -a Vibration=7.2 --unavailable Temperature --unavailable Oil
