package duration_test

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/usher-operator/usher/internal/duration"
)

func TestShorthandIsRespelledAndGoSyntaxIsKept(t *testing.T) {
	for text, stored := range map[string]string{
		"7d": "168h", "1w": "168h", "1.5d": "36h", "1w2d3h": "219h", "7D": "168h", "2H": "2h", " 3 d ": "72h",
		"1d30m": "24h30m", "1d1s": "24h0m1s", "0d": "0s", "1h 30m": "1h30m",
		"48h": "48h", "90m": "90m", "48h0m0s": "48h0m0s", "200ms": "200ms", "0": "0",
	} {
		got, _, err := duration.Normalize(text)
		g := NewWithT(t)
		g.Expect(err).NotTo(HaveOccurred(), text)
		g.Expect(got).To(Equal(stored), text)
	}
}

func TestARefusalSaysWhatWouldWork(t *testing.T) {
	for text, advice := range map[string]string{
		"14":               "write 14d for days, 14h for hours",
		"1h30":             "write 30d for days",
		"7days":            `unknown unit "days"`,
		"1M":               `unknown unit "M"`,
		"-1h":              "must not be negative",
		"":                 "write a number and a unit",
		"soon":             "write a number and a unit",
		"200000d":          "the most is 292 years",
		"106751d106751d":   "the most is 292 years",
		"99999999999999ms": "the most is 292 years",
	} {
		_, err := duration.Parse(text)
		NewWithT(t).Expect(err).To(MatchError(ContainSubstring(advice)), text)
	}
}

func TestFormattedDurationsReadBackTheSame(t *testing.T) {
	g := NewWithT(t)
	random := rand.New(rand.NewPCG(1, 2))
	for _, unit := range []time.Duration{1, time.Millisecond, time.Second, time.Minute, time.Hour, 24 * time.Hour} {
		for range 200 {
			value := time.Duration(random.Int64N(min(1e6, math.MaxInt64/int64(unit)))) * unit
			g.Expect(time.ParseDuration(duration.Format(value))).To(Equal(value))
			g.Expect(duration.Parse(duration.Human(value))).To(Equal(value))
		}
	}
}

// Whatever is stored must be read by Jaeger, which uses Go's parser, as the value that Usher read.
func FuzzNormalize(f *testing.F) {
	for _, seed := range []string{"7d", "1w2d", "48h", "14", "0", "+1h", ".5d", "1.d", "1µs", "9223372036854775807ns", "106751d23h", "\xff"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		stored, value, err := duration.Normalize(text)
		if err != nil {
			return
		}
		g := NewWithT(t)
		g.Expect(value).To(BeNumerically(">=", 0))
		g.Expect(time.ParseDuration(stored)).To(Equal(value))
		again, _, _ := duration.Normalize(stored)
		g.Expect(again).To(Equal(stored))
	})
}
