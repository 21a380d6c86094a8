#!/bin/sh
# Scoring the SSQ: one study's file, and a panel's.
set -eu

make_answers() {
	awk -v rows="$1" 'BEGIN {
		srand(1)
		printf "participant"
		for (item = 1; item <= 16; item++) printf ",ssq_%d", item
		for (row = 1; row <= rows; row++) {
			printf "\nP%d", row
			for (item = 1; item <= 16; item++) printf ",%d", rand() * 4
		}
		print ""
	}' >answers.csv
}

for rows in 22 100000; do
	make_answers $rows
	for option in "" --json; do
		hyperfine -N --runs 10 --warmup 1 --style none --export-json time.json \
			"spiderlab score ssq answers.csv $option" 2>/dev/null
		jq -r --arg what "score ssq${option:+ $option}, $rows rows" \
			'"\($what): \(.results[0].median * 1e4 | round / 10) ms"' time.json
	done
done
