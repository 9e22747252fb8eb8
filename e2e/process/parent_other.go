//go:build !linux

package process

import "syscall"

// dieWithParent does nothing here, because only Linux can end a child when its parent dies.
func dieWithParent(*syscall.SysProcAttr) {}
