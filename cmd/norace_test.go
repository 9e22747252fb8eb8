//go:build !race

package cmd_test

const allocationFactor = 1
