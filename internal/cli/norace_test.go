//go:build !race

package cli_test

const allocationFactor = 1
