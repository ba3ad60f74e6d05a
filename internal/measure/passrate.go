package measure

import (
	"slices"

	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/table"
)

// Correction is a way to correct a pass rate for a judge's errors.
type Correction string

// The corrections.
const (
	// RoganGladen needs only that the judge's FPR and TPR carry over to the unlabelled runs.
	RoganGladen Correction = "rogan-gladen"
	// PPI is PPI++. It needs the labelled runs to be a random sample of the same runs.
	PPI Correction = "ppi"
)

// PassRates is the true pass rate of unlabelled runs, by each judge.
type PassRates struct {
	Method Correction `json:"method"`
	// Labelled and Unlabelled count runs.
	// Traps and the runs that an audit set aside are in neither.
	Labelled   int        `json:"labelled"`
	Unlabelled int        `json:"unlabelled"`
	Traps      int        `json:"traps"`
	SetAside   int        `json:"set_aside"`
	Judges     []PassRate `json:"judges"`

	Warnings finding.List `json:"-"`
}

// PassRate is the estimate by one judge, for the unlabelled runs that it answered.
type PassRate struct {
	Name string `json:"name"`
	// PassRate is nil where Refusal says why there is none.
	PassRate *Estimate `json:"pass_rate"`
	Refusal  string    `json:"refusal,omitzero"`
	// Range is what the estimate could be for all unlabelled runs, had those
	// with no verdict all failed or all succeeded.
	Range *Range `json:"pass_rate_range"`
	// Judged is the share that the judge passed, with no correction.
	Judged   *Estimate `json:"judged_pass_rate"`
	Answered int       `json:"answered"`
	// Lambda is how far PPI++ leans on the judge.
	Lambda   *float64 `json:"lambda,omitzero"`
	Labelled Slice    `json:"labelled"`
}

// EstimatePassRates corrects each judge's pass rate on the unlabelled runs.
func EstimatePassRates(
	t *table.Table, judges []*table.Judge, method Correction, confidence float64,
) *PassRates {
	p := &PassRates{Method: method, Warnings: slices.Clone(t.Warnings)}
	all := RunsOf(t)
	runs := all.withoutTraps()
	p.Labelled = runs.count(runs.hasLabel)
	p.Unlabelled = runs.count(runs.lacksLabel)
	p.Traps = all.Len() - runs.Len()
	p.SetAside = runs.Len() - p.Labelled - p.Unlabelled
	for _, j := range judges {
		rate := runs.forCorrection(j).passRate(j, method, confidence, &p.Warnings)
		p.Judges = append(p.Judges, rate)
	}
	if p.SetAside > 0 {
		p.Warnings.Addf(finding.SetAside,
			"%d runs that an audit set aside are left out; "+
				"such runs are nearly all judge errors, so the correction may be too small",
			p.SetAside)
	}
	return p
}

// LabelledBy keeps the unlabelled runs of a study's table, each standing for
// itself, and of its labelled runs only those in the sample, with their weights.
func LabelledBy(t, sample *table.Table) *table.Table {
	inSample := make(map[int64]int, sample.Len())
	for row, stored := range sample.Stored {
		inSample[stored] = row
	}
	var rows []int32
	var probabilities []float64
	strata := &table.Column{}
	for row, stored := range t.Stored {
		probability := 1.0
		if t.Passed[row] != label.Unknown {
			at, drawn := inSample[stored]
			if !drawn {
				continue
			}
			strata.Set(len(rows), sample.Value(table.Stratum, at))
			probability = 1 / sample.Weight(at)
		}
		rows = append(rows, int32(row))
		probabilities = append(probabilities, probability)
	}
	strata.Grow(len(rows))
	kept := t.Take(rows)
	kept.Probability = probabilities
	kept.Columns[table.Stratum] = strata
	return kept
}

// forCorrection is the runs that a judge's errors are measured on, and every run with
// no label. Those are what is estimated, so none is left out for its task.
func (r *Runs) forCorrection(j *table.Judge) *Runs {
	return r.Keep(func(row int) bool {
		return !j.Fit.Saw(row) || r.table.Passed[row] == label.Unknown
	})
}

func (r *Runs) passRate(
	j *table.Judge, method Correction, confidence float64, warnings *finding.List,
) PassRate {
	judged := r.passShare(j, r.lacksLabel, confidence)
	p := PassRate{
		Name:     j.Name.String(),
		Judged:   judged.Estimate,
		Labelled: r.Keep(r.hasLabel).Slice(j, confidence),
	}
	answered := r.Keep(r.lacksLabel).Rate(func(row int) (float64, float64) {
		_, returned := j.Votes(row)
		p.Answered += min(returned, 1)
		return hitOrMiss(returned > 0)
	})
	switch {
	case p.Judged == nil:
		p.Refusal = "it has no verdict on an unlabelled run"
	case r.hard:
		p.Refusal = "the labelled runs are a hard set, " +
			"whose error rates are not those of other runs"
	case method == PPI:
		p.PassRate, p.Lambda, p.Refusal = r.ppi(j, judged, confidence, warnings)
	default:
		p.PassRate, p.Refusal = r.errorRates(j, confidence).correct(judged, p.Name, warnings)
	}
	if p.PassRate == nil {
		return p
	}
	if method == PPI && p.Answered < p.Labelled.Runs {
		warnings.Addf(finding.FewUnlabelled,
			"%s answered fewer unlabelled runs than there are labelled ones: the interval is "+
				"for runs like them, and these %d may fall outside it by chance",
			j.Name, p.Answered)
	}
	share := answered.Value()
	p.Range = &Range{Low: share * p.PassRate.Value, High: share*p.PassRate.Value + 1 - share}
	if share < 1 {
		warnings.Addf(finding.MissingVerdicts,
			"%s has no verdict on %.3g%% of the unlabelled runs; with those, "+
				"its estimate could lie anywhere from %.3g%% to %.3g%%, before sampling error",
			j.Name, 100*(1-share), 100*p.Range.Low, 100*p.Range.High)
	}
	unanswered := p.Labelled.Runs - p.Labelled.Failed.Answered - p.Labelled.Successful.Answered
	if unanswered > 0 {
		warnings.Addf(finding.MissingVerdicts,
			"%s has no verdict on %d of the %d labelled runs, which the correction leaves out",
			j.Name, unanswered, p.Labelled.Runs)
	}
	return p
}
