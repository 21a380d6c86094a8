#!/bin/sh
# Runs tests/bench/console.c, which needs htop.
CK_FORK=no CK_VERBOSITY=minimal exec "$(dirname "$(command -v spiderlab)")/tests/bench/console"
