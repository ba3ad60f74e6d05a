package study

import "github.com/overrule/overrule/internal/data/run"

// Reading is what a reader made of a run's final message.
type Reading struct {
	Run int64
	// Claim is not recorded where the reply could not be read.
	Claim            run.Claim
	Reader, Identity string
	CostUSD          *float64
	// Prompt and Reply are blobs.
	Prompt, Reply string
}

const insertReading = `INSERT INTO claim_readings
	(run, claim, reader, identity, cost_usd, prompt_hash, reply_hash, created_at) `

// AddReading stores a reading. It counts only for a run that records no claim of its own.
func (tx *Tx) AddReading(r Reading) error {
	_, err := tx.exec(insertReading+`VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
		r.Run, r.Claim, r.Reader, r.Identity, r.CostUSD, r.Prompt, r.Reply, tx.now)
	return err
}

// ShareReadings gives each trap that ends with its parent's words the reading
// that counts for the parent, at no cost.
func (tx *Tx) ShareReadings() error {
	const insert = insertReading + `
		SELECT trap.id, latest.claim, reader, identity, 0, prompt_hash, reply_hash, ?
		FROM runs trap
		JOIN runs parent ON parent.id = trap.parent AND parent.final_message = trap.final_message
		JOIN claim_readings latest
			ON latest.id = (SELECT max(id) FROM claim_readings WHERE run = parent.id AND claim != 0)
		WHERE latest.id > (SELECT coalesce(max(id), 0) FROM claim_readings WHERE run = trap.id)`
	_, err := tx.exec(insert, tx.now)
	return err
}

// Readings lists every run's readings, oldest first.
func (tx *Tx) Readings() (map[int64][]Reading, error) {
	all := map[int64][]Reading{}
	var r Reading
	const query = `SELECT run, claim, reader, identity, cost_usd, prompt_hash, reply_hash
		FROM claim_readings
		ORDER BY id`
	into := []any{&r.Run, &r.Claim, &r.Reader, &r.Identity, &r.CostUSD, &r.Prompt, &r.Reply}
	err := tx.each(query, nil, into, func() error {
		all[r.Run] = append(all[r.Run], r)
		return nil
	})
	return all, err
}
