package collector

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	corev1beta1 "github.com/usher-operator/usher/api/collector/core/v1beta1"
	"github.com/usher-operator/usher/internal/collector"
	"github.com/usher-operator/usher/internal/fieldrules"
	"github.com/usher-operator/usher/webhooks"
)

const (
	mebibyte = 1 << 20
	// limiterPercent is the share of a container's memory that the heap may take.
	limiterPercent = 80
	// leastContainerMiB and leastLimiterMiB are the memory that a collector needs before it handles any data. The
	// validate tags of MemoryLimiter repeat the values of leastLimiterMiB and mostMiB.
	leastContainerMiB = 64
	leastLimiterMiB   = 32
	mostMiB           = 1 << 20
)

type memoryDefaults struct {
	limitMiB     int64
	spikePercent int32
}

var (
	agentMemory      = memoryDefaults{limitMiB: 250, spikePercent: 20}
	aggregatorMemory = memoryDefaults{limitMiB: 1000, spikePercent: 35}
)

// admitMemory works out the memory limiter's settings and the container's memory limit. If only one of
// the two is given, the other is derived from it. A derived value is not stored, because it would go
// stale when the given one changes.
func admitMemory(limiter *corev1beta1.MemoryLimiter, resources corev1.ResourceRequirements, defaults memoryDefaults, tier *field.Path, report *webhooks.Report) collector.Memory {
	at := tier.Child("processors", "memoryLimiter")
	limiter.CheckIntervalSeconds = cmp.Or(limiter.CheckIntervalSeconds, new(int32(1)))
	// The interval is checked apart from the sizes, because only a bad size stops the arithmetic below.
	report.Add(fieldrules.Check(&corev1beta1.MemoryLimiter{CheckIntervalSeconds: limiter.CheckIntervalSeconds}, at)...)
	sizes := *limiter
	sizes.CheckIntervalSeconds = nil

	memory := collector.Memory{CheckSeconds: *limiter.CheckIntervalSeconds}
	limit, limited := resources.Limits[corev1.ResourceMemory]
	if limited && (limit.CmpInt64(leastContainerMiB*mebibyte) < 0 || limit.CmpInt64(mostMiB*mebibyte) > 0) {
		report.Invalid(tier.Child("resources", "limits").Key("memory"), limit.String(), "must be between %dMi and 1Ti for a collector", leastContainerMiB)
		return memory
	}
	if errs := fieldrules.Check(&sizes, at); len(errs) > 0 {
		report.Add(errs...)
		return memory
	}

	memory.LimitMiB = cmp.Or(int64(limiter.LimitMiB), defaults.limitMiB)
	memory.ContainerMiB = max(containerFor(memory.LimitMiB), (resources.Requests.Memory().Value()+mebibyte-1)/mebibyte)
	if limited {
		memory.ContainerMiB = limit.Value() / mebibyte
		memory.LimitMiB = cmp.Or(int64(limiter.LimitMiB), memory.ContainerMiB*limiterPercent/100)
	}
	if limiter.LimitMiB == 0 && (limiter.LimitPercentage > 0 || limiter.SpikeLimitPercentage > 0) {
		return inPercentages(memory, limiter, defaults, at, report)
	}
	return inMebibytes(memory, limiter, defaults, at, report)
}

// containerFor returns the container's memory limit for a limiter of the given size. It leaves room for the memory
// that is not heap, and rounds up to a multiple of 32 MiB.
func containerFor(limiterMiB int64) int64 {
	const step = 32
	needed := max(limiterMiB*100/limiterPercent, limiterMiB+leastContainerMiB)
	return (needed + step - 1) / step * step
}

func inMebibytes(memory collector.Memory, limiter *corev1beta1.MemoryLimiter, defaults memoryDefaults, at *field.Path, report *webhooks.Report) collector.Memory {
	memory.SpikeMiB = cmp.Or(int64(limiter.SpikeLimitMiB), memory.LimitMiB*int64(defaults.spikePercent)/100)
	if memory.LimitMiB >= memory.ContainerMiB {
		report.Invalid(at.Child("limitMib"), limiter.LimitMiB, "is not below the memory limit of %dMi, so the pod would be killed first: use %d, or remove it to have it derived",
			memory.ContainerMiB, memory.ContainerMiB*limiterPercent/100)
	}
	if memory.SpikeMiB >= memory.LimitMiB {
		report.Invalid(at.Child("spikeLimitMib"), limiter.SpikeLimitMiB, "must be below limitMib, which is %d: lower it, or remove it to have it derived", memory.LimitMiB)
	}
	if limiter.LimitPercentage > 0 {
		report.Warn(at.Child("limitPercentage"), "has no effect while limitMib is set: remove one of them")
	}
	if limiter.SpikeLimitPercentage > 0 {
		report.Warn(at.Child("spikeLimitPercentage"), "has no effect while limitMib is set: use spikeLimitMib")
	}
	return memory
}

func inPercentages(memory collector.Memory, limiter *corev1beta1.MemoryLimiter, defaults memoryDefaults, at *field.Path, report *webhooks.Report) collector.Memory {
	memory.LimitPercent = cmp.Or(limiter.LimitPercentage, limiterPercent)
	memory.SpikePercent = cmp.Or(limiter.SpikeLimitPercentage, memory.LimitPercent*defaults.spikePercent/100)
	memory.LimitMiB = memory.ContainerMiB * int64(memory.LimitPercent) / 100
	if memory.LimitMiB < leastLimiterMiB {
		report.Invalid(at.Child("limitPercentage"), limiter.LimitPercentage, "comes to %d MiB, at which all data is refused: raise it to give at least %d MiB", memory.LimitMiB, leastLimiterMiB)
	}
	if memory.SpikePercent >= memory.LimitPercent {
		report.Invalid(at.Child("spikeLimitPercentage"), limiter.SpikeLimitPercentage, "must be below limitPercentage, which is %d", memory.LimitPercent)
	}
	if limiter.SpikeLimitMiB > 0 {
		report.Warn(at.Child("spikeLimitMib"), "has no effect while the limit is a percentage: use spikeLimitPercentage")
	}
	return memory
}
