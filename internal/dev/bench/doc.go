// Package bench holds the benchmarks behind docs/performance.md, and nothing else.
//
//	go test ./internal/dev/bench -run '^$' -bench . -benchtime 3s -count 3 -timeout 1h
package bench
