package chat

import (
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/importer/scan"
)

// Usage is the tokens of a reply, as OpenAI's chat API counts them.
type Usage struct {
	Prompt     scan.Number `json:"prompt_tokens"`
	Completion scan.Number `json:"completion_tokens"`
	Details    struct {
		Cached scan.Number `json:"cached_tokens"`
	} `json:"prompt_tokens_details"`
}

// Add adds another reply's tokens.
func (u *Usage) Add(other Usage) {
	u.Prompt, u.Completion = u.Prompt.Plus(other.Prompt), u.Completion.Plus(other.Completion)
	u.Details.Cached = u.Details.Cached.Plus(other.Details.Cached)
}

// WithCost returns the run's usage. A cost of 0 is taken as unknown, because harnesses
// write 0 for a model that they have no price for.
func (u *Usage) WithCost(usd scan.Number) run.Usage {
	usd.Known = usd.Value > 0
	return run.Usage{
		InputTokens:  u.Prompt.Int(),
		CachedTokens: u.Details.Cached.Int(),
		OutputTokens: u.Completion.Int(),
		CostUSD:      usd.Float(),
	}
}

// NewUsage makes a Usage from a format's own totals. Input includes cached.
func NewUsage(input, cached, output scan.Number) *Usage {
	u := &Usage{Prompt: input, Completion: output}
	u.Details.Cached = cached
	return u
}
