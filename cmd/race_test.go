//go:build race

package cmd_test

// Under the race detector, growing a buffer allocates it twice.
const allocationFactor = 2
