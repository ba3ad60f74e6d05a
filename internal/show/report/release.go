package report

import (
	"path/filepath"
	"strings"

	"github.com/overrule/overrule/internal/audit/result"
	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/data/ledger"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/show/document"
)

// Released shows what a release holds.
func Released(r *result.Release) *document.Document {
	d := &document.Document{Value: r, Warnings: r.Warnings}
	d.Sayf("Wrote the hard set %q to %s, as a benchmark in two parts.", r.Set, r.Dir)
	d.Add(partsTable(r))
	d.Sayf("Publish only %s, and read it first: "+
		"it holds the runs, the judges' prompts and the reasons given for labels.",
		filepath.Join(r.Dir, "public"))
	d.Sayf("Every line has this canary, so that the data can be recognised in a training set: %s",
		r.Canary)
	return d
}

func partsTable(r *result.Release) *document.Table {
	t := document.NewTable(1, "part", "runs", "tasks")
	t.AddRow("public", words.Number(r.Public.Runs), words.Number(r.Public.Tasks))
	t.AddRow("held-out", words.Number(r.HeldOut.Runs), words.Number(r.HeldOut.Tasks))
	return t
}

// ReleasedPart is what a datasheet is written from. Of the Set it shows only counts.
type ReleasedPart struct {
	Name      string
	Release   *result.Release
	Set       *result.HardSet
	Scores    *measure.Scores
	Sources   map[string]int
	Reviewers []ledger.Reviewer
}

// Datasheet describes one part of a release.
func Datasheet(p ReleasedPart) *document.Document {
	d := &document.Document{}
	d.Headingf("Datasheet: %s, %s part", p.Set.Set, p.Name)
	d.Sayf("Runs of AI agents that judges got wrong, with labels that were audited. " +
		"Do not train on them.")
	d.Sayf("Canary, which every line of the data carries: %s", p.Release.Canary)
	d.Sayf(`To measure a judge: "overrule init", "overrule import" on this folder, ` +
		`declare the judge, "overrule judge" and "overrule score". ` +
		`"overrule audit import" on it adds who decided each label. ` +
		`SHA256SUMS has the files' checksums.`)

	d.Headingf("Sources")
	d.Sayf("This part's runs, by source: %s.", countsByName(p.Sources))

	d.Headingf("Selection")
	d.Sayf("A run was a candidate if one of the screening judges, which are those below, was " +
		"wrong on it in a majority of its trials. These counts are for both parts.")
	addIfRows(&d.Blocks, screenerTable(p.Set))
	d.Sayf("The kept runs were split by task. The surest labels are public: " +
		"first those from a checker, then those on which every reviewer agreed.")
	d.Add(partsTable(p.Release))

	d.Headingf("Funnel")
	d.Sayf("Of %s:", words.Counted(p.Set.Funnel.Candidates, "candidate"))
	addFunnel(&d.Blocks, p.Set.Funnel)
	if len(p.Reviewers) > 0 {
		d.Sayf("Reviewers: %s. audit.jsonl has each run's votes, and who decided it.",
			reviewerList(p.Reviewers))
	}

	d.Headingf("Known biases")
	addSentences(&d.Blocks, knownBiases)
	for _, w := range p.Release.Warnings {
		d.Sayf("Also: %s.", w.Message)
	}

	if len(p.Scores.Judges) > 0 {
		d.Headingf("Figures on this part")
		d.Add(Score(p.Scores, false).All()...)
	}
	return d
}

var knownBiases = []string{
	"The runs were picked for judges' errors, so no rate on them holds for ordinary runs.",
	"The set holds only the blind spots of its screening judges. A judge that selected nothing " +
		"has an advantage over them, and one of a screener's family may share its faults.",
	"A screener's figure on the runs that it selected is pulled down, " +
		"unless it comes from fresh trials. Such cells are marked.",
	"Reviews by models can share a fault with the label, and runs that reviewers could not " +
		"decide are left out, so the set leans to clear cases.",
	"The public part has the surer labels and is no random half, " +
		"so figures on the two parts are not comparable.",
}

func reviewerList(reviewers []ledger.Reviewer) string {
	var described []string
	for _, r := range reviewers {
		var what string
		switch {
		case r.Identity == "":
			what = "in an audit done elsewhere"
		case r.Model == "":
			what = "a program, family " + orNone(r.Family)
		default:
			what = "the model " + r.Model + ", family " + orNone(r.Family)
		}
		described = append(described, r.Name+" ("+what+")")
	}
	return strings.Join(described, ", ")
}
