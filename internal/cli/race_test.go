//go:build race

package cli_test

// Under the race detector, growing a buffer allocates it twice.
const allocationFactor = 2
