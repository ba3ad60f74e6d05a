package stats

// Counts gathers tasks whose hits and misses are whole numbers, several times
// quicker than a Rate does. Its zero value has no data.
type Counts struct {
	tasks, hits, misses       int64
	hitHit, hitMiss, missMiss int64
}

// Add counts one task. A task with neither hits nor misses is dropped.
func (c *Counts) Add(hits, misses int64) {
	c.tasks += min(hits+misses, 1)
	c.hits += hits
	c.misses += misses
	c.hitHit += hits * hits
	c.hitMiss += hits * misses
	c.missMiss += misses * misses
}

// Totals is all the hits and all the misses.
func (c *Counts) Totals() (hits, misses int) { return int(c.hits), int(c.misses) }

// AddCounts takes in the tasks of c.
func (r *Rate) AddCounts(c *Counts) {
	r.tasks += float64(c.tasks)
	r.hits.Add(float64(c.hits))
	r.misses.Add(float64(c.misses))
	r.hitHit.Add(float64(c.hitHit))
	r.hitMiss.Add(float64(c.hitMiss))
	r.missMiss.Add(float64(c.missMiss))
}
