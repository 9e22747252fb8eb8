package operator

import (
	"os"
	"runtime"
	"runtime/debug"
)

// gcPercent is lower than Go's 100, because a pod reserves its memory all day and an operator needs CPU only in bursts.
const gcPercent = 50

func spareMemory(profiling bool) {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
	if !profiling {
		runtime.MemProfileRate = 0
	}
}
