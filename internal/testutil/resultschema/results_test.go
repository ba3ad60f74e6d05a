package resultschema

import (
	"github.com/overrule/overrule/internal/audit/result"
	"github.com/overrule/overrule/internal/campaign"
	"github.com/overrule/overrule/internal/importer"
	"github.com/overrule/overrule/internal/measure"
	"github.com/overrule/overrule/internal/recorder/episode"
	"github.com/overrule/overrule/internal/recorder/trap"
	"github.com/overrule/overrule/internal/reward"
	"github.com/overrule/overrule/internal/show/report"
	"github.com/overrule/overrule/internal/workspace"
	"github.com/overrule/overrule/internal/workspace/demo"
)

// form is one shape of a result.
type form struct {
	// name tells a result's forms apart, and holds the descriptions of a value with no named type.
	name  string
	about string
	// value is of the type that is written. Where that has no name, it is an empty document's.
	value any
}

// results has the forms of each file in schemas/results. A command's file has the command's name,
// with hyphens for spaces.
var results = map[string][]form{
	"audit-import": {hardSet},
	"audit-mechanisms": {{"mechanisms", "Why judges erred, as a model read it.",
		report.Mechanisms(&result.Mix{}, result.Calls{}).Value}},
	"audit-queue": {{"queue", "The runs that await a ruling.", result.Queue{}}, ruled},
	"audit-rule":  {ruled},
	"audit-run": {{"reviewed", "A hard set after a round of reviews.",
		report.Reviewed(&result.HardSet{}, result.Calls{}).Value}},
	"calibrate": {{"calibrated", "A threshold chosen on the calibration tasks, and how it fares on the test tasks.",
		report.Calibration(&measure.Calibration{}, false).Value}, forgotten},
	"check":   {{"checked", "What could make a measurement unsound.", measure.Checked{}}},
	"claims":  {{"claims", "What agents said of their runs, against what they achieved.", measure.ClaimTallies{}}},
	"compare": {{"compared", "Differences between judges, on the same runs.", measure.Comparison{}}},
	"demo":    {{"demo", "The made-up study and its scores.", demo.Result{}}},
	"doctor":  {{"doctor", "Whether the study and its judges are ready.", report.Doctor(nil).Value}},
	"errors":  {{"errors", "The runs that a judge gets wrong, and what they share.", measure.JudgeErrors{}}},
	"estimate": {{"estimated", "Agents' pass rates, corrected for each judge's errors.",
		measure.PassRates{}}},
	"export-runs": {{"training_set", "With --passed-by and -o: the runs that were written, and how many are likely to have failed.",
		measure.TrainingSet{}}},
	"hardset":     {hardSet},
	"history":     {history},
	"history-add": {history},
	"import":      {{"imported", "What was read, and what was added to the study.", importer.Summary{}}},
	"improve": {
		{"improved", "A search for a better prompt, and what the test tasks said of its choice.", workspace.Improved{}},
		{"dry_run", "With --dry-run: the most that the search would take, and what it could show.", workspace.ImproveForecast{}},
	},
	"init": {{"initialised", "The study that was made.", report.Initialised("", false, 0).Value}},
	"invalidate": {{"invalidated", "The invalidations that were made, undone or listed.",
		report.Invalidations(nil).Value}},
	"judge": {
		{"judged", "The calls that were made, and their cost.", campaign.Summary{}},
		forecast,
		{"shown", "With --show: what each judge would be sent.", workspace.Requests{}},
	},
	"label": {{"labelling", "How far a sample is labelled, and how well its labellers agree.", workspace.Labelling{}}},
	"panel": {
		{"panels", "Panels of the judges, scored beside their members.",
			report.Panels(&measure.Panels{Panels: make([]measure.PanelFigure, 1)}, "").Value},
		{"searched", "With --max-fpr: the panel that a search chose.", report.PanelSearch(&measure.PanelSearch{}, "").Value},
		forgotten,
	},
	"plan":           {{"planned", "The plan that was registered.", report.Plan(&measure.Plan{}, &measure.Adherence{}).Value}},
	"practice-init":  {practice},
	"practice-reset": {practice},
	"probe":          {{"probed", "How judges treat decoys and edited runs.", workspace.Probed{}}, forecast},
	"record":         {{"recorded", "The runs that were recorded.", episode.Result{}}},
	"release":        {{"released", "The benchmark that was written.", result.Release{}}},
	"remove":         {{"removed", "What goes with a batch that is taken out.", workspace.Removed{}}},
	"report":         {{"report", "Every figure of the report.", workspace.Summary{}}},
	"reward": {{"answer", "The reward for one run: a line of the command's output, or the answer of POST /v1/reward. " +
		"A batch is answered by a list of these.", reward.Answer{}}},
	"reward-error": {{"refusal", "The body of a refusal by the reward server.", reward.Refusal{}}},
	"reward-judge": {{"card", "The answer of GET /v1/judge: the judge at work, and how far it can be trusted.",
		reward.ServerCard{}}},
	"reward-openrlhf": {{"openrlhf", "The answer of POST /v1/openrlhf, in the shape that OpenRLHF takes.", reward.OpenRLHFReply{}}},
	"sample": {
		{"drawn", "The sample that was drawn.", measure.Sample{}},
		{"sized", "With --max-fpr: how many runs a sample needs.", measure.Sizing{}},
	},
	"score":  {{"scored", "Each judge's verdicts against the labels.", measure.Scores{}}},
	"trap":   {{"trapped", "The traps that were made.", trap.Result{}}},
	"worker": {{"worked", "What a worker did before it stopped.", report.Worked(0).Value}},
}

// These forms are given by several commands.
var (
	forecast  = form{"dry_run", "With --dry-run: the calls that are due, and their likely cost.", campaign.Forecast{}}
	forgotten = form{"forgotten", "With --forget: what was forgotten.", report.Forgotten("", "").Value}
	hardSet   = form{"hard_set", "The runs that judges got wrong, and the state of their review.", result.HardSet{}}
	history   = form{"history", "The rows of the study's history.", report.History(nil).Value}
	practice  = form{"practice", "The practice study.", report.PracticeReady("").Value}
	ruled     = form{"ruled", "The rulings that were stored.", result.Ruled{}}
)
