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
	Labelled    int        `json:"labelled"`
	Unlabelled  int        `json:"unlabelled"`
	Traps       int        `json:"traps"`
	SetAside    int        `json:"set_aside"`
	ModelLabels int        `json:"model_labels"`
	Judges      []PassRate `json:"judges"`

	Warnings finding.List `json:"-"`
}

// PassRate is the estimate by one judge, for the unlabelled runs that it was asked about.
type PassRate struct {
	Name string `json:"name"`
	// PassRate is nil where Refusal says why there is none.
	PassRate *Estimate `json:"pass_rate"`
	Refusal  string    `json:"refusal,omitzero"`
	// Assumptions are clauses that can follow "if": what the estimate takes for granted,
	// though these runs put it in doubt.
	Assumptions []string `json:"assumptions,omitempty"`
	// Range is what the estimate could be for all unlabelled runs, had those that
	// the judge was not asked about all failed or all succeeded.
	Range *Range `json:"pass_rate_range"`
	// Judged is the share that the judge passed of the runs that it answered, uncorrected.
	Judged   *Estimate `json:"judged_pass_rate"`
	Answered int       `json:"answered"`
	Asked    int       `json:"asked"`
	// Lambda is how far PPI++ leans on the judge.
	Lambda   *float64 `json:"lambda,omitzero"`
	Labelled Slice    `json:"labelled"`

	// Unlabelled counts a group's runs with no label. For all runs it is in PassRates.
	Unlabelled int `json:"unlabelled,omitzero"`
	// By has the same for each value of some columns, and Differences compares those in pairs.
	By          map[string]map[string]*PassRate `json:"by,omitzero"`
	Differences []GroupDifference               `json:"differences,omitzero"`
}

// EstimatePassRates corrects each judge's pass rate on the unlabelled runs.
func EstimatePassRates(
	t *table.Table, judges []*table.Judge, method Correction, confidence float64,
) *PassRates {
	p := &PassRates{Method: method, Warnings: t.Warnings.Concerning(memberNames(judges))}
	all := RunsOf(t)
	runs := all.withoutTraps()
	p.Labelled = runs.count(runs.hasLabel)
	p.Unlabelled = runs.count(runs.lacksLabel)
	p.Traps = all.Len() - runs.Len()
	p.SetAside = runs.Len() - p.Labelled - p.Unlabelled
	basis := runs.Basis(confidence)
	p.ModelLabels = basis.ModelLabels
	p.Warnings.Add(slices.Concat(doubtfulLabels(basis), keptPooled(basis), taskWarnings(t))...)
	for _, j := range judges {
		rate := runs.forCorrection(j).passRate(j, method, confidence, &p.Warnings)
		p.Judges = append(p.Judges, rate)
	}
	if p.SetAside > 0 {
		p.Warnings.Addf(finding.SetAside,
			"the estimate leaves out %s that an audit or labellers set aside: "+
				"judges often err on such runs, so the correction may be too small",
			counted(p.SetAside, "run"))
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
			// A sample hides the labels that it is replacing.
			if !drawn || sample.Passed[at] == label.Unknown {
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
	unlabelled := r.Keep(r.lacksLabel)
	answered := unlabelled.Rate(func(row int) (float64, float64) { return shares(j.Votes(row)) })
	p := PassRate{
		Name:     j.Name.String(),
		Judged:   EstimateOf(answered, confidence),
		Answered: unlabelled.count(answeredBy(j)),
		Asked:    unlabelled.count(askedBy(j)),
		Labelled: r.Keep(r.hasLabel).Slice(j, confidence),
	}
	passed := r.passShare(j, r.lacksLabel, confidence)
	switch {
	case p.Judged == nil:
		p.Refusal = "it has no verdict on an unlabelled run"
	case r.hard:
		p.Refusal = "the labelled runs are a hard set, " +
			"whose error rates are not those of other runs"
	case method == PPI:
		p.PassRate, p.Lambda, p.Refusal = r.ppi(j, passed, confidence)
	default:
		p.PassRate, p.Refusal = r.errorRates(j, confidence).correct(passed)
	}
	if p.PassRate == nil {
		return p
	}
	doubts := r.carriesOver(j, p.PassRate.Value, confidence)
	if method == PPI {
		doubts = append(doubts, r.notRandom(j, passed, confidence)...)
	}
	p.Assumptions = doubts.list(warnings)
	if method == PPI && p.Asked < p.Labelled.Runs {
		warnings.Addf(finding.FewUnlabelled,
			"%s judged fewer unlabelled runs than there are labelled ones: the interval is "+
				"for runs like them, and the pass rate of just these %d may fall outside it",
			j.Name, p.Asked)
	}
	r.addUnasked(&p, j, warnings)
	return p
}

// addUnasked says what the runs that the judge was never asked about leave open.
func (r *Runs) addUnasked(p *PassRate, j *table.Judge, warnings *finding.List) {
	asked := askedBy(j)
	share := r.Keep(r.lacksLabel).Rate(func(row int) (float64, float64) {
		return hitOrMiss(asked(row))
	}).Value()
	p.Range = &Range{Low: share * p.PassRate.Value, High: share*p.PassRate.Value + 1 - share}
	if share < 1 {
		warnings.Addf(finding.MissingVerdicts,
			"%s has not judged %.3g%% of the unlabelled runs: the estimate for all would be "+
				"%.3g%% if those all failed, and %.3g%% if they all succeeded",
			j.Name, 100*(1-share), 100*p.Range.Low, 100*p.Range.High)
	}
	if unasked := p.Labelled.Runs - r.Keep(r.hasLabel).count(asked); unasked > 0 {
		warnings.Addf(finding.MissingVerdicts,
			"%s has not judged %d of the %d labelled runs, which the correction leaves out",
			j.Name, unasked, p.Labelled.Runs)
	}
}
