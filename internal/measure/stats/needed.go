package stats

import "sort"

// maxTasks is where the search for a number of tasks gives up.
const maxTasks = 10_000_000

// TasksNeeded is the least number of independent tasks on which an observed
// rate has a one-sided upper bound at or below ceiling. It is false when no
// practical number would do.
func TasksNeeded(observed, ceiling, confidence float64) (int, bool) {
	one := Rate{tasks: 1}
	one.hits.Add(observed)
	one.hitHit.Add(observed)
	one.misses.Add(1 - observed)
	one.missMiss.Add(1 - observed)
	return one.TasksNeeded(ceiling, confidence)
}

// TasksNeeded is the least number of effective tasks, like the ones seen and
// those included, on which the one-sided upper bound would be at or below
// ceiling. It is false when no practical number would do.
func (r Rate) TasksNeeded(ceiling, confidence float64) (int, bool) {
	if !r.Defined() {
		return TasksNeeded(0, ceiling, confidence)
	}
	if r.Value() >= ceiling {
		return 0, false
	}
	have := r.EffectiveTasks()
	tooFew := sort.Search(maxTasks, func(n int) bool {
		return r.times(float64(n+1)/have).Upper(confidence) <= ceiling
	})
	return tooFew + 1, tooFew < maxTasks
}

// times is the rate on factor times as many tasks of the same kind.
func (r Rate) times(factor float64) Rate {
	return Rate{
		MinPseudoLow:  r.MinPseudoLow,
		MinPseudoHigh: r.MinPseudoHigh,
		tasks:         r.tasks * factor,
		hits:          r.hits.times(factor),
		misses:        r.misses.times(factor),
		hitHit:        r.hitHit.times(factor),
		hitMiss:       r.hitMiss.times(factor),
		missMiss:      r.missMiss.times(factor),
	}
}
