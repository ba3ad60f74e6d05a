package meter

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/data/verdict"
)

// Tape holds the calls made for one verdict. The zero value is ready, and it is
// safe for concurrent use.
type Tape struct {
	// OnCall, if set before the first request, is given each call as it ends.
	OnCall func(Exchange)

	mu    sync.Mutex
	calls []Exchange
}

func (t *Tape) add(call Exchange) {
	t.mu.Lock()
	t.calls = append(t.calls, call)
	t.mu.Unlock()
	if t.OnCall != nil {
		t.OnCall(call)
	}
}

// Calls are the calls that have ended, in that order.
func (t *Tape) Calls() []Exchange {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.calls)
}

// Usage totals the calls on the tape.
func (t *Tape) Usage(price *config.Price) verdict.Usage { return Total(t.Calls(), price) }

// Total adds up calls. Images is the most that one request held, since a
// conversation sends its images again with each turn. Finish and OutputCap are
// the last call's. A cost that the provider states comes before the price, and
// a cost that is unknown for one answered call is unknown for all.
func Total(calls []Exchange, price *config.Price) verdict.Usage {
	usage := verdict.Usage{Requests: len(calls)}
	var latency time.Duration
	cost, uncached := new(0.0), new(0.0)
	billed := false
	for _, call := range calls {
		latency += call.Latency
		usage.Images = max(usage.Images, call.Images)
		usage.Finish, usage.OutputCap = call.Finish, call.OutputCap
		if !call.billed() {
			continue
		}
		billed = true
		usage.Tokens.Input += call.Tokens.Input
		usage.Tokens.Cached += call.Tokens.Cached
		usage.Tokens.CacheWrite += call.Tokens.CacheWrite
		usage.Tokens.Output += call.Tokens.Output
		usage.Tokens.Reasoning += call.Tokens.Reasoning
		paid, full := call.costs(price)
		cost, uncached = add(cost, paid), add(uncached, full)
	}
	usage.LatencyMS = latency.Milliseconds()
	if billed || price != nil {
		usage.CostUSD, usage.UncachedCostUSD = cost, uncached
	}
	return usage
}

// billed is false for a request that was turned away or never answered.
func (c Exchange) billed() bool {
	return c.Counted || c.ReportedUSD != nil || (c.ok() && c.Failure == "" && !c.garbled)
}

func (c Exchange) costs(price *config.Price) (paid, uncached *float64) {
	if c.Counted {
		paid = Cost(c.Tokens, price)
		uncached = Cost(verdict.Tokens{Input: c.Tokens.Input, Output: c.Tokens.Output}, price)
	}
	if c.ReportedUSD != nil && c.Tokens.Cached+c.Tokens.CacheWrite == 0 {
		uncached = c.ReportedUSD
	}
	return cmp.Or(c.ReportedUSD, paid), uncached
}

// Cost prices each token once, in US dollars. It is nil if a price is unknown.
func Cost(tokens verdict.Tokens, price *config.Price) *float64 {
	if price == nil {
		return nil
	}
	total := 0.0
	for _, part := range []struct {
		tokens int64
		price  *float64
	}{
		{tokens.Input - tokens.Cached - tokens.CacheWrite, price.Input},
		{tokens.Cached, cmp.Or(price.CachedInput, price.Input)},
		{tokens.CacheWrite, cmp.Or(price.CacheWrite, price.Input)},
		{tokens.Output, price.Output},
	} {
		if part.tokens == 0 {
			continue
		}
		if part.price == nil {
			return nil
		}
		total += float64(part.tokens) * *part.price
	}
	return new(total / 1e6)
}

func add(a, b *float64) *float64 {
	if a == nil || b == nil {
		return nil
	}
	return new(*a + *b)
}
