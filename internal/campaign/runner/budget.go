package runner

import (
	"fmt"

	"github.com/overrule/overrule/internal/data/verdict"
)

// Budget stops paid calls once a sum is spent. A nil Budget allows everything.
// It is not safe for concurrent use.
type Budget struct {
	// LimitUSD is what this process may spend.
	LimitUSD float64

	spent    float64
	paid     int
	inFlight int
}

// exhausted reports whether no call will be allowed any more.
func (b *Budget) exhausted() bool {
	return b != nil && b.reachedBy(b.spent)
}

func (b *Budget) reachedBy(usd float64) bool {
	const rounding = 1e-9
	return usd >= b.LimitUSD*(1-rounding)
}

// allows reports whether one more call may start now. Each call in flight is
// expected to cost as much as the average so far, so until one has been paid
// for, calls go one at a time.
func (b *Budget) allows() bool {
	switch {
	case b == nil:
		return true
	case b.inFlight == 0 || b.paid == 0:
		return b.inFlight == 0 && !b.exhausted()
	}
	return !b.reachedBy(b.spent + b.spent/float64(b.paid)*float64(b.inFlight))
}

// start counts a call as in flight.
func (b *Budget) start() {
	if b != nil {
		b.inFlight++
	}
}

// settle ends a call that was started. One that cost nothing and has a cause,
// such as a skipped run or a rejected request, says nothing of what calls cost.
func (b *Budget) settle(costUSD *float64, cause verdict.Cause) {
	if b == nil {
		return
	}
	b.inFlight--
	if costUSD != nil && (*costUSD > 0 || cause == "") {
		b.spent += *costUSD
		b.paid++
	}
}

// RanOut tells the user that the budget is spent.
func (b *Budget) RanOut() string { return fmt.Sprintf("the budget of $%v ran out", b.LimitUSD) }
