#!/bin/sh
# Runs tests/bench/timing.c, which takes a quarter of an hour, outside Check's time limit.
CK_FORK=no CK_VERBOSITY=minimal exec "$(dirname "$(command -v spiderlab)")/tests/bench/timing"
