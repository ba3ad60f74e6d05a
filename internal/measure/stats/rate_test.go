package stats

import (
	"math"
	"testing"
)

// tasks is count tasks that each have these hits and misses.
type tasks struct {
	count        int
	hits, misses float64
}

func rateOf(groups ...tasks) (r Rate) {
	for _, group := range groups {
		for range group.count {
			r.Add(group.hits, group.misses)
		}
	}
	return r
}

func near(t *testing.T, what string, got, want float64) {
	t.Helper()
	if !(math.Abs(got-want) <= 1e-6) {
		t.Errorf("%s = %.7f, want %.7f", what, got, want)
	}
}

func TestIntervalVectors(t *testing.T) {
	for name, c := range map[string]struct {
		rate             Rate
		value, low, high float64
	}{
		"3 of 20":            {rateOf(tasks{3, 1, 0}, tasks{17, 0, 1}), 0.15, 0.032071, 0.378927},
		"0 of 20":            {rateOf(tasks{20, 0, 1}), 0, 0, 0.168433},
		"20 of 20":           {rateOf(tasks{20, 1, 0}), 1, 1 - 0.168433, 1},
		"0 of 22 tasks of 3": {rateOf(tasks{22, 0, 3}), 0, 0, 0.154373},
		"2 whole tasks":      {rateOf(tasks{2, 10, 0}, tasks{8, 0, 10}), 0.2, 0.025211, 0.556095},
		"weights":            {rateOf(tasks{1, 100, 0}, tasks{9, 0, 100}, tasks{5, 10, 0}, tasks{5, 0, 10}), 0.136364, 0.016988, 0.437833},
		"pass shares":        {rateOf(tasks{1, 1, 0}, tasks{1, 2. / 3, 1. / 3}, tasks{1, 1. / 3, 2. / 3}, tasks{7, 0, 1}), 0.2, 0.039083, 0.522904},
		"empty tasks":        {rateOf(tasks{3, 1, 0}, tasks{17, 0, 1}, tasks{5, 0, 0}), 0.15, 0.032071, 0.378927},
	} {
		low, high := c.rate.Interval(0.95)
		near(t, name+": value", c.rate.Value(), c.value)
		near(t, name+": low", low, c.low)
		near(t, name+": high", high, c.high)
	}
}

func TestOneSidedBoundAndTasksNeeded(t *testing.T) {
	near(t, "0 of 58", rateOf(tasks{58, 0, 1}).Upper(0.95), 0.050339)
	near(t, "0 of 59", rateOf(tasks{59, 0, 1}).Upper(0.95), 0.049508)
	for ceiling, want := range map[float64]int{0.05: 59, 0.02: 149, 0.01: 299} {
		if got, ok := TasksNeeded(0, ceiling, 0.95); !ok || got != want {
			t.Errorf("a ceiling of %v needs %d tasks, want %d", ceiling, got, want)
		}
		if got, _ := rateOf(tasks{10, 0, 4}).TasksNeeded(ceiling, 0.95); got != want {
			t.Errorf("with four runs a task, a ceiling of %v needs %d tasks, want %d", ceiling, got, want)
		}
	}
	if n, ok := TasksNeeded(0.05, 0.05, 0.95); ok {
		t.Errorf("%d tasks are said to bring a rate under itself", n)
	}
}

func TestPairedVector(t *testing.T) {
	r := rateOf(tasks{9, 1, 0}, tasks{1, 0, 1}, tasks{90, 0.5, 0.5})
	low, high := r.Interval(0.95)
	near(t, "low", 2*low-1, 0.006569)
	near(t, "high", 2*high-1, 0.150593)
	near(t, "p", r.P(0.5), 0.030399)
	near(t, "p the other way round", r.Complement().P(0.5), 0.030399)
}

// The bounds are Clopper-Pearson's, from scipy.stats.beta.ppf.
func TestIndependentRunsGiveClopperPearson(t *testing.T) {
	for _, c := range []struct {
		hits, runs int64
		low, high  float64
	}{
		{5, 100, 0.016431879182052155, 0.11283491110546275},
		{500, 1000, 0.46854917297179194, 0.531450827028208},
		{150_000, 1_000_000, 0.14930066725199845, 0.15070136067962028},
		{3, 2_000_000, 3.0933616827149594e-07, 4.383630214438632e-06},
	} {
		var counts Counts
		for run := range c.runs {
			hit := min(max(c.hits-run, 0), 1)
			counts.Add(hit, 1-hit)
		}
		var r Rate
		r.AddCounts(&counts)
		low, high := r.Interval(0.95)
		near(t, "low as a ratio", low/c.low, 1)
		near(t, "high as a ratio", high/c.high, 1)
	}
}

func TestEffectiveTasks(t *testing.T) {
	near(t, "equal tasks", rateOf(tasks{22, 1, 2}).EffectiveTasks(), 22)
	near(t, "one task of ten among ten of one", rateOf(tasks{1, 4, 6}, tasks{10, 0, 1}).EffectiveTasks(), 400.0/110)
}

func TestExtremeWeightsGiveAnInterval(t *testing.T) {
	for _, weight := range []float64{1e-9, 1e6, 1e13, 1e17, 1e100} {
		for _, r := range []Rate{rateOf(tasks{1, weight, 0}, tasks{5, 0, 1}), rateOf(tasks{1, 0, weight}, tasks{5, 1, 0})} {
			if low, high := r.Interval(0.95); !(0 <= low && low <= r.Value()+edge && r.Value()-edge <= high && high <= 1) {
				t.Errorf("weight %v: %v is not between %v and %v", weight, r.Value(), low, high)
			}
		}
	}
}
