package study

import "context"

// Threshold is a calibrated threshold, with the promise that it was chosen to keep.
type Threshold struct {
	Value, MaxFPR, Confidence float64
}

// SetThreshold stores the threshold of a judge identity, in place of any earlier one.
func (tx *Tx) SetThreshold(identity string, t Threshold) error {
	_, err := tx.exec(`INSERT OR REPLACE INTO thresholds (identity, threshold, max_fpr, confidence, created_at) VALUES (?, ?, ?, ?, ?)`,
		identity, t.Value, t.MaxFPR, t.Confidence, tx.now)
	return err
}

// ForgetThreshold removes the threshold of a judge identity.
func (tx *Tx) ForgetThreshold(identity string) error {
	_, err := tx.exec(`DELETE FROM thresholds WHERE identity = ?`, identity)
	return err
}

// Thresholds maps judge identities to their stored thresholds.
func (s *Study) Thresholds(ctx context.Context) (map[string]Threshold, error) {
	return view(ctx, s, (*Tx).Thresholds)
}

// Thresholds is [Study.Thresholds] at the transaction's moment.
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
