// Package stats computes the confidence interval that every rate gets, and draws
// samples. It knows nothing of judges.
package stats

// Rate is a weighted share of hits, gathered task by task because the runs of
// one task tend to go the same way. Its zero value has no data.
//
// Each end of its interval adds a pseudo-task of typical size, all misses for the low end
// and all hits for the high one. It is then a quantile of the Beta distribution with
// the mean and variance that result. With one unweighted run a task, this is
// the Clopper-Pearson interval.
type Rate struct {
	// MinPseudoLow and MinPseudoHigh are the least size of the pseudo-task at each
	// end, for samples in which heavier runs than those counted could have turned up.
	MinPseudoLow, MinPseudoHigh float64

	tasks                     float64
	hits, misses              Sum
	hitHit, hitMiss, missMiss Sum
}

// Add counts one task by the weight of its hits and of its misses. A task with neither is dropped.
func (r *Rate) Add(hits, misses float64) { r.add(hits, misses, 1) }

// Remove undoes an Add of the same numbers.
func (r *Rate) Remove(hits, misses float64) { r.add(hits, misses, -1) }

func (r *Rate) add(hits, misses, times float64) {
	if hits+misses == 0 {
		return
	}
	r.tasks += times
	r.hits.Add(times * hits)
	r.misses.Add(times * misses)
	// The conversions keep a fused multiply-add from hiding rounding from the sums.
	r.hitHit.Add(float64(times * hits * hits))
	r.hitMiss.Add(float64(times * hits * misses))
	r.missMiss.Add(float64(times * misses * misses))
}

// Defined reports whether the rate has a denominator.
func (r Rate) Defined() bool { return r.tasks > 0 }

// Value is the share of hits. The rate must be defined.
func (r Rate) Value() float64 { return r.hits.Value() / r.Total() }

// Hits is the weight of all hits.
func (r Rate) Hits() float64 { return r.hits.Value() }

// Total is the weight of all hits and misses.
func (r Rate) Total() float64 { return r.hits.Value() + r.misses.Value() }

// Tasks counts the tasks that weigh anything.
func (r Rate) Tasks() int { return int(r.tasks) }

// EffectiveTasks is (Σm)²/Σm² over the tasks' totals m: how many tasks of equal
// size would tell as much.
func (r Rate) EffectiveTasks() float64 {
	if !r.Defined() {
		return 0
	}
	return r.Total() * r.Total() / r.squares()
}

func (r Rate) squares() float64 {
	return r.hitHit.Value() + r.missMiss.Value() + 2*r.hitMiss.Value()
}

// Complement is the share of misses.
func (r Rate) Complement() Rate {
	return Rate{
		MinPseudoLow: r.MinPseudoHigh, MinPseudoHigh: r.MinPseudoLow, tasks: r.tasks,
		hits: r.misses, misses: r.hits, hitHit: r.missMiss, hitMiss: r.hitMiss, missMiss: r.hitHit,
	}
}

// Expected is what the same tasks would give on average if each run were a hit with that chance,
// whatever the others did. weightSquares is the sum of the runs' squared weights.
func (r Rate) Expected(chance, weightSquares float64) Rate {
	e := Rate{MinPseudoLow: r.MinPseudoLow, MinPseudoHigh: r.MinPseudoHigh, tasks: r.tasks}
	rest := 1 - chance
	variance := chance * rest * weightSquares
	e.hits.Add(chance * r.Total())
	e.misses.Add(rest * r.Total())
	e.hitHit.Add(chance*chance*r.squares() + variance)
	e.hitMiss.Add(chance*rest*r.squares() - variance)
	e.missMiss.Add(rest*rest*r.squares() + variance)
	return e
}

// Interval is the two-sided interval.
func (r Rate) Interval(confidence float64) (low, high float64) {
	oneSided := (1 + confidence) / 2
	return r.lower(oneSided), r.Upper(oneSided)
}

// lower is the one-sided lower bound; 0 with no data.
func (r Rate) lower(confidence float64) float64 {
	if !r.Defined() {
		return 0
	}
	return r.lowEnd().quantile(1 - confidence)
}

// Upper is the one-sided upper bound; 1 with no data.
func (r Rate) Upper(confidence float64) float64 {
	if !r.Defined() {
		return 1
	}
	return r.highEnd().quantile(confidence)
}

// UpperAtMost reports whether Upper(confidence) is at most ceiling. It needs no
// quantile, and so is cheap enough to ask at every one of many thresholds.
func (r Rate) UpperAtMost(ceiling, confidence float64) bool {
	if ceiling >= 1 {
		return true
	}
	return r.Defined() && r.highEnd().cdf(ceiling) >= confidence
}

// P is the two-sided p-value of the true rate being null. It is below
// 1 - confidence exactly when the interval leaves null out.
func (r Rate) P(null float64) float64 {
	if !r.Defined() {
		return 1
	}
	// The high end's upper tail is the lower tail of its mirror image, which
	// keeps small values exact.
	return min(1, 2*min(r.lowEnd().cdf(null), r.Complement().lowEnd().cdf(1-null)))
}

func (r Rate) lowEnd() beta  { return r.withPseudoTask(0, r.MinPseudoLow) }
func (r Rate) highEnd() beta { return r.withPseudoTask(1, r.MinPseudoHigh) }

// withPseudoTask fits a Beta to the data plus one task with the given rate, which is 0 or 1.
func (r Rate) withPseudoTask(pseudoRate, minPseudo float64) beta {
	pseudo := max(r.squares()/r.Total(), minPseudo)
	total := r.Total() + pseudo
	mean := (r.hits.Value() + pseudoRate*pseudo) / total
	rest := 1 - mean
	// A task's residual y - mean·m is rest·hits - mean·misses.
	residuals := rest*rest*r.hitHit.Value() - 2*mean*rest*r.hitMiss.Value() +
		mean*mean*r.missMiss.Value()
	pseudoResidual := pseudo * (pseudoRate - mean)
	squares := max(residuals, 0) + pseudoResidual*pseudoResidual
	variance := squares / (total * total) * (r.tasks + 1) / (r.tasks + 2)
	return beta{mean: mean, size: mean*rest/variance - 1}
}
