package verdict

// Plus is the tokens of two calls together.
func (t Tokens) Plus(other Tokens) Tokens {
	return Tokens{
		Input: t.Input + other.Input, Cached: t.Cached + other.Cached, CacheWrite: t.CacheWrite + other.CacheWrite,
		Output: t.Output + other.Output, Reasoning: t.Reasoning + other.Reasoning,
	}
}
