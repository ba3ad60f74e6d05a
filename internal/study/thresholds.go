package study

import (
	"github.com/overrule/overrule/internal/data/table"
)

// Threshold is a calibrated threshold, with the promise that it was chosen to keep.
type Threshold struct {
	Value, MaxFPR, Confidence float64
}

// SetThreshold stores the threshold of a judge identity and the tasks that it
// was chosen on, in place of any earlier one.
func (tx *Tx) SetThreshold(identity string, t Threshold, chosenOn table.TaskSet) error {
	const insert = `INSERT OR REPLACE INTO thresholds
		(identity, threshold, max_fpr, confidence, created_at)
		VALUES (?, ?, ?, ?, ?)`
	_, err := tx.exec(insert, identity, t.Value, t.MaxFPR, t.Confidence, tx.now)
	if err != nil {
		return err
	}
	return tx.SetFit(Fit{Kind: ThresholdFit, Subject: identity, On: chosenOn})
}

// ForgetThreshold removes the threshold of a judge identity.
func (tx *Tx) ForgetThreshold(identity string) error {
	if _, err := tx.exec(`DELETE FROM thresholds WHERE identity = ?`, identity); err != nil {
		return err
	}
	return tx.forgetFit(ThresholdFit, identity)
}

// Thresholds maps judge identities to their stored thresholds.
func (tx *Tx) Thresholds() (map[string]Threshold, error) {
	thresholds := map[string]Threshold{}
	var identity string
	var t Threshold
	err := tx.each(`SELECT identity, threshold, max_fpr, confidence FROM thresholds`, nil,
		[]any{&identity, &t.Value, &t.MaxFPR, &t.Confidence}, func() error {
			thresholds[identity] = t
			return nil
		})
	return thresholds, err
}
