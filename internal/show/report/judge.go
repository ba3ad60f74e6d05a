package report

import (
	"slices"

	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/campaign"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/show/document"
	"github.com/overrule/overrule/internal/workspace"
)

// mostRowsStored is the most paths, judges or agents in the answer of a command that fills a study.
const mostRowsStored = 8

// addFirstRows puts a table in the answer. The rows of a long one go on in the details.
func addFirstRows(d *document.Document, t *document.Table, noun string) {
	d.Add(t)
	if len(t.Rows) <= mostRowsStored {
		return
	}
	rest := *t
	t.Rows, rest.Rows = t.Rows[:mostRowsStored], t.Rows[mostRowsStored:]
	d.Notef("And %s.", words.Counted(len(rest.Rows), "more "+noun))
	d.Details.Add(&rest)
}

// Campaign shows what a campaign stored.
func Campaign(s *campaign.Summary, stage workspace.Stage) *document.Document {
	d := &document.Document{Value: s, Warnings: s.Warnings, Sheet: campaignSheet(s)}
	if s.Undeclared {
		// The command's error gives the cause, which the warning would only repeat.
		d.Warnings = d.Warnings.Without(finding.MissingVerdicts)
		d.Sayf("%s gave no answer, so overrule.yaml is unchanged.", s.Judges[0].Name)
		return d
	}
	all := sumOfTallies(s.Judges)
	verdicts, runs := words.Counted(all.Answered, "new verdict"), words.Counted(s.Runs, "run")
	switch {
	case all.Due > 0:
		d.Sayf("Stored %s on %s, with %s still to get.", verdicts, runs, words.Number(all.Due))
	case all.Answered > 0:
		d.Sayf("Stored %s on %s.", verdicts, runs)
	case all.Stored > 0:
		d.Sayf("Nothing is due on %s: the judges were asked about them already.", runs)
	default:
		d.Sayf("Nothing is due on %s.", runs)
	}
	if c := s.Collected; c != nil && c.Attempts > 0 {
		d.Sayf("Collected %s that an earlier command had handed out, at a cost of %s.",
			words.Counted(c.Attempts, "verdict"), words.Cost(c.CostUSD))
	}
	if all.Due+all.Answered > 0 {
		addFirstRows(d, campaignTable(s.Judges, all), "judge")
	}
	var unpriced []string
	for _, j := range s.Judges {
		if j.Unpriced && j.Answered > 0 && j.CostUSD == nil {
			unpriced = append(unpriced, j.Name)
		}
	}
	noteUnpriced(d, unpriced)
	switch {
	case len(s.Unfinished) > 0:
		// The command's error says how to go on.
	case all.Missing > 0 && all.Missing == all.New && all.Stored == 0:
		d.Suggest("see why there is no verdict, on each run's page", "view")
	case all.Stored+all.Answered > 0:
		suggestMeasuring(d, stage)
	}
	return d
}

func sumOfTallies(judges []*campaign.Tally) (all campaign.Tally) {
	for _, j := range judges {
		all.Stored += j.Stored
		all.New += j.New
		all.Pass += j.Pass
		all.Fail += j.Fail
		all.Scores += j.Scores
		all.Missing += j.Missing
		all.Answered += j.Answered
		all.Due += j.Due
	}
	return all
}

// campaignTable leaves out the columns that say nothing. None goes to the details, since a second
// command to see those would make no calls to report on.
func campaignTable(judges []*campaign.Tally, all campaign.Tally) *document.Table {
	t := document.NewTable(1, "judge", "stored before", "passed", "failed", "gave a score",
		"no verdict", "still to get", "cost", "per verdict", "with no prompt cache")
	var paid, cached bool
	for _, j := range judges {
		cost, uncached := words.Cost(j.CostUSD), words.Cost(j.UncachedCostUSD)
		perVerdict := words.Cost(j.CostPerVerdict)
		if j.New == j.Missing {
			perVerdict = undefined
		}
		t.AddRow(slices.Concat([]string{j.Name},
			numbers(j.Stored, j.Pass, j.Fail, j.Scores, j.Missing, j.Due),
			[]string{cost, perVerdict, uncached})...)
		paid = paid || j.CostPerVerdict != nil && *j.CostPerVerdict > 0
		cached = cached || cost != uncached
	}
	decided := all.Pass+all.Fail > 0
	for column, wanted := range slices.Backward([]bool{true, all.Stored > 0, decided, decided,
		all.Scores > 0, all.Missing > 0, all.Due > 0, true, paid, cached}) {
		if !wanted {
			t.DeleteColumn(column)
		}
	}
	return t
}

// noteUnpriced says why a cost is unknown, for the LLM judges that have no price.
func noteUnpriced(d *document.Document, names []string) {
	if len(names) == 0 {
		return
	}
	whose := names[0]
	if len(names) > 1 {
		whose = words.Counted(len(names), "judge")
	}
	d.Notef("No price is set for %s. To see costs, add --price INPUT,OUTPUT to --model, "+
		"or price to overrule.yaml.", whose)
}

func campaignSheet(s *campaign.Summary) *document.Sheet {
	sheet := document.NewSheet("judge", "identity", "already_stored", "new",
		"pass", "fail", "scores", "missing", "due",
		"input_tokens", "output_tokens", "cost_usd", "cost_per_verdict_usd", "uncached_cost_usd",
		"answered")
	for _, j := range s.Judges {
		sheet.AddRow(j.Name, j.Identity, j.Stored, j.New,
			j.Pass, j.Fail, j.Scores, j.Missing, j.Due,
			j.Tokens.Input, j.Tokens.Output, j.CostUSD, j.CostPerVerdict, j.UncachedCostUSD,
			j.Answered)
	}
	return sheet
}

// Forecast shows what a campaign would take.
func Forecast(f *campaign.Forecast) *document.Document {
	d := &document.Document{Value: f, Warnings: f.Warnings}
	d.Sheet = document.NewSheet(
		"judge", "identity", "already_stored", "due", "calls", "likely_cost_usd")
	t := document.NewTable(1, "judge", "stored already", "verdicts to get", "calls", "likely cost")
	var unpriced []string
	for _, j := range f.Judges {
		t.AddRow(j.Name, words.Number(j.Stored), words.Number(j.Due), words.Number(j.Calls),
			words.Cost(j.LikelyCostUSD))
		d.Sheet.AddRow(j.Name, j.Identity, j.Stored, j.Due, j.Calls, j.LikelyCostUSD)
		if j.Unpriced && j.LikelyCostUSD == nil {
			unpriced = append(unpriced, j.Name)
		}
	}
	d.Sayf("This would make %s on %s; the likely cost is %s. Nothing was sent.",
		words.Counted(f.Calls, "call"), words.Counted(f.Runs, "run"), words.Cost(f.LikelyCostUSD))
	addFirstRows(d, t, "judge")
	noteUnpriced(d, unpriced)
	if f.LikelyCostUSD != nil && *f.LikelyCostUSD > 0 {
		d.Notef("The cost is a guess, from the size of the requests or from earlier calls. " +
			"--budget USD sets a cap.")
	}
	if f.Calls > 0 {
		d.Notef("--show RUN_ID prints what would be sent for one run.")
	}
	return d
}

// Worked shows what a worker did.
func Worked(attempts int) *document.Document {
	d := singleValue("attempts", attempts)
	d.Sayf("This worker has stopped, after it handed back %s.", words.Counted(attempts, "verdict"))
	return d
}
