package stats

// UpperAtMost reports whether Upper(confidence) is at most ceiling. It needs no
// quantile, and so is cheap enough to ask at every one of many thresholds.
func (r Rate) UpperAtMost(ceiling, confidence float64) bool {
	if ceiling >= 1 {
		return true
	}
	return r.Defined() && r.highEnd().cdf(ceiling) >= confidence
}
