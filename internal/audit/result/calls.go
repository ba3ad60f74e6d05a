package result

// Calls is what one command asked of models.
type Calls struct {
	Answered int `json:"answered"`
	// Missing counts, by cause, the answers that could not be used. They are not asked for again.
	Missing map[string]int `json:"missing"`
	Due     int            `json:"due"`
	// CostUSD is nil if a price is unknown. In a Forecast it is a guess at what is due.
	CostUSD  *float64 `json:"cost_usd"`
	Forecast bool     `json:"dry_run,omitzero"`
	// Unfinished says why calls that were wanted are still due.
	Unfinished string `json:"-"`
}
