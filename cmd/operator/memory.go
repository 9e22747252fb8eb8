package operator

import (
	"os"
	"runtime"
	"runtime/debug"
)

// gcPercent is lower than Go's default of 100, which trades CPU for memory. A pod reserves its memory all day, but
// an operator needs CPU only in bursts.
const gcPercent = 50

func spareMemory(profiling bool) {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
	if !profiling {
		runtime.MemProfileRate = 0
	}
}
