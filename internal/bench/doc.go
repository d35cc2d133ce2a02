// Package bench holds the benchmarks behind docs/performance.md, and nothing else.
//
//	go test ./internal/bench -run '^$' -bench . -timeout 30m
package bench
