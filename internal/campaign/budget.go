package campaign

import "github.com/overrule/overrule/internal/data/verdict"

// Budget stops paid calls once a sum is spent. A nil Budget allows everything.
// It is for one goroutine, such as a pool's Turn.
type Budget struct {
	// LimitUSD is what this process may spend.
	LimitUSD float64

	spent    float64
	paid     int
	inFlight int
}

// Spent reports whether no call will be allowed any more.
func (b *Budget) Spent() bool {
	return b != nil && b.reachedBy(b.spent)
}

func (b *Budget) reachedBy(usd float64) bool {
	const rounding = 1e-9
	return usd >= b.LimitUSD*(1-rounding)
}

// Allows reports whether one more call may start now. Each call in flight is
// expected to cost as much as the average so far, so until one has been paid
// for, calls go one at a time.
func (b *Budget) Allows() bool {
	switch {
	case b == nil:
		return true
	case b.inFlight == 0 || b.paid == 0:
		return b.inFlight == 0 && !b.Spent()
	}
	return !b.reachedBy(b.spent + b.spent/float64(b.paid)*float64(b.inFlight))
}

// Start counts a call as in flight.
func (b *Budget) Start() {
	if b != nil {
		b.inFlight++
	}
}

// Settle ends a call that was started. One that cost nothing and has a cause,
// such as a skipped run or a rejected request, says nothing of what calls cost.
func (b *Budget) Settle(costUSD *float64, cause verdict.Cause) {
	if b == nil {
		return
	}
	b.inFlight--
	if costUSD != nil && (*costUSD > 0 || cause == "") {
		b.spent += *costUSD
		b.paid++
	}
}
