package stats

// Sum adds numbers and carries the rounding error along, so that the order of
// the terms does not reach the last digit of the result. Its zero value is 0.
type Sum struct{ rounded, lost float64 }

// Add adds x, by Knuth's TwoSum.
func (s *Sum) Add(x float64) {
	total := s.rounded + x
	part := total - s.rounded
	s.lost += (s.rounded - (total - part)) + (x - part)
	s.rounded = total
}

// Value is the sum so far.
func (s Sum) Value() float64 { return s.rounded + s.lost }

func (s Sum) times(factor float64) Sum { return Sum{rounded: s.Value() * factor} }

// TypicalWeight is Σw²/Σw: the mean weight over the population, in which each run
// counts as often as its weight. Its zero value has no weights.
type TypicalWeight struct{ sum, squares Sum }

// Add counts one weight.
func (t *TypicalWeight) Add(weight float64) {
	t.sum.Add(weight)
	t.squares.Add(float64(weight * weight))
}

// Value is 0 when there are no weights.
func (t TypicalWeight) Value() float64 {
	if t.sum.Value() == 0 {
		return 0
	}
	return t.squares.Value() / t.sum.Value()
}
