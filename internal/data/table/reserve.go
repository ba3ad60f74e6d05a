package table

// Reserve makes room for about that many more texts. It doubles, where append
// would grow a long column by a quarter and so copy it five times over.
func (t *Texts) Reserve(more int) {
	if len(t.ends)+more <= cap(t.ends) {
		return
	}
	texts := 2*cap(t.ends) + more
	t.data = withCapacity(t.data, texts*(len(t.data)/max(len(t.ends), 1)+4))
	t.ends = withCapacity(t.ends, texts)
}

// Reserve makes room for that many verdicts in all, in the columns that are in use.
func (b *JudgeBuilder) Reserve(verdicts int) {
	b.rows = withCapacity(b.rows, verdicts)
	b.Outcome = withCapacity(b.Outcome, verdicts)
	if b.Trial != nil {
		b.Trial = withCapacity(b.Trial, verdicts)
	}
	for _, n := range []*Numbers{&b.Score, &b.Cost} {
		if n.Any() {
			n.values = withCapacity(n.values, verdicts)
			n.known = withCapacity(n.known, verdicts)
		}
	}
}

func withCapacity[T any](values []T, capacity int) []T {
	if capacity <= cap(values) {
		return values
	}
	return append(make([]T, 0, capacity), values...)
}
