package config

import (
	"math"
)

// Price is in US dollars per million tokens. Tokens read from the prompt cache cost
// as much as other input unless they have their own price.
type Price struct {
	Input       *float64 `yaml:"input"`
	CachedInput *float64 `yaml:"cached_input"`
	CacheWrite  *float64 `yaml:"cache_write"`
	Output      *float64 `yaml:"output"`
}

// cacheWriteFactor is what Anthropic and OpenAI bill for a write, over the price of input.
const cacheWriteFactor = 1.25

// OfCacheWrite is the price of input that is written to the prompt cache, or nil if unknown.
func (p *Price) OfCacheWrite() *float64 {
	if p.CacheWrite != nil || p.Input == nil {
		return p.CacheWrite
	}
	return new(*p.Input * cacheWriteFactor)
}

// Valid reports whether input has a price, and none is below 0.
func (p *Price) Valid() bool {
	for _, price := range []*float64{p.Input, p.CachedInput, p.CacheWrite, p.Output} {
		if price != nil && !isAmount(*price) {
			return false
		}
	}
	return p.Input != nil
}

func isAmount(x float64) bool { return x >= 0 && !math.IsInf(x, 1) }
