package config

import (
	"math"
)

// Price is in US dollars per million tokens. Tokens read from or written to the
// prompt cache cost as much as other input unless they have their own price.
type Price struct {
	Input       *float64 `yaml:"input"`
	CachedInput *float64 `yaml:"cached_input"`
	CacheWrite  *float64 `yaml:"cache_write"`
	Output      *float64 `yaml:"output"`
}

func (p *Price) valid() bool {
	for _, price := range []*float64{p.Input, p.CachedInput, p.CacheWrite, p.Output} {
		if price != nil && !isAmount(*price) {
			return false
		}
	}
	return p.Input != nil
}

func isAmount(x float64) bool { return x >= 0 && !math.IsInf(x, 1) }
