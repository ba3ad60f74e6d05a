package study

import (
	"cmp"
	"slices"

	"github.com/overrule/overrule/internal/data/table"
)

// FitKind is the part of a judge that was chosen by looking at labels.
type FitKind string

// The kinds of fit.
const (
	ThresholdFit FitKind = "threshold"
	PanelFit     FitKind = "panel"
	PromptFit    FitKind = "prompt"
	// ImportedFit is any of those, made in the study that an export came from.
	ImportedFit FitKind = "imported"
)

// Fit records the tasks that a part of a judge was chosen on.
type Fit struct {
	Kind FitKind
	// Subject is a panel's name for a PanelFit, and otherwise a judge's identity. For a PromptFit
	// it is the setting "prompt", so that the fit holds for every judge that uses that prompt.
	Subject string
	On      table.TaskSet
}

// SetFit stores a fit, in place of any of that kind and subject.
func (tx *Tx) SetFit(f Fit) error {
	tasks, err := encodeColumn(f.On.Tasks)
	if err != nil {
		return err
	}
	_, err = tx.exec(`INSERT OR REPLACE INTO fits (kind, subject, split, tasks, created_at)
		VALUES (?, ?, ?, ?, ?)`, f.Kind, f.Subject, f.On.Split, tasks, tx.now)
	return err
}

// ExtendFit stores a fit, and keeps the tasks of any earlier one of that kind and subject.
func (tx *Tx) ExtendFit(f Fit) error {
	stored, err := tx.Fits()
	if err != nil {
		return err
	}
	for _, earlier := range stored {
		if earlier.Kind == f.Kind && earlier.Subject == f.Subject {
			f.On.Split = cmp.Or(earlier.On.Split, f.On.Split)
			f.On.Tasks = slices.Concat(earlier.On.Tasks, f.On.Tasks)
		}
	}
	f.On.Tasks = slices.Compact(slices.Sorted(slices.Values(f.On.Tasks)))
	return tx.SetFit(f)
}

func (tx *Tx) forgetFit(kind FitKind, subject string) error {
	_, err := tx.exec(`DELETE FROM fits WHERE kind = ? AND subject = ?`, kind, subject)
	return err
}

// Fits lists all that the study's judges and panels were fitted on.
func (tx *Tx) Fits() (fits []Fit, err error) {
	var f Fit
	var tasks string
	into := []any{&f.Kind, &f.Subject, &f.On.Split, &tasks}
	err = tx.each(`SELECT kind, subject, split, tasks FROM fits`, nil, into, func() error {
		f.On.Tasks = nil
		err := decodeColumn(tasks, &f.On.Tasks)
		fits = append(fits, f)
		return err
	})
	return fits, err
}
