package finding

import "slices"

// Subject is what a finding of an import casts doubt on. A study keeps such a doubt with the
// runs that it is about, until a later import speaks of the same subject for those runs.
type Subject string

// The subjects. They are stored.
const (
	// MissingLabels is why some runs have no label. It holds for as long as they have none.
	MissingLabels Subject = "missing_labels"
	Labels        Subject = "labels"
	Evidence      Subject = "evidence"
	// Verdicts are those of the finding's judge.
	Verdicts Subject = "verdicts"
	Claims   Subject = "claims"
	Weights  Subject = "weights"
	// Keys is how rows were told apart, which no later import undoes.
	Keys Subject = "keys"
	// Unmatched is about rows that match no run. It holds for as long as they match none.
	Unmatched Subject = "unmatched"
)

var subjects = map[Code]Subject{
	Crashed: MissingLabels, EarlierAttempt: MissingLabels, GraderFailed: MissingLabels,
	LabelsUnmatched: MissingLabels, OtherPatch: MissingLabels, OutcomesDiffer: MissingLabels,
	OutcomesUnassigned: MissingLabels, OutcomesUnread: MissingLabels,
	ScoreUnread: MissingLabels, ScorerAbsent: MissingLabels,

	FirstScorer: Labels, PassMarkBeyondGrades: Labels, RewardScale: Labels,
	RewardsDiffer: Labels, ShapedReward: Labels,

	LogCut: Evidence, ReadMoreFully: Evidence, StepKeyDropped: Evidence, SubagentAbsent: Evidence,
	AgentLogAbsent: Evidence, ReplyLeftOut: Evidence,

	PartialKey: Keys, ProbabilityMissing: Weights, Unrecognised: Claims,

	UnmatchedRows: Unmatched,
}

// cautions are the other findings about an input that can bias any figure drawn from it.
var cautions = []Code{
	JudgeUnmeasured, ScriptUntracked, RepeatedRuns, ScoreScale, SetNotApplied, VerdictsImported,
	WeightNotApplied, LabelsSkipped, StratumUnlabelled, RuledNotSampled,
	BaselineJudgeNew, BaselineRunsGone, BaselineRunsNew, BaselineKeys, BaselineLabels,
	BaselineThreshold, BaselineWeights,
}

func (c Code) isCaution() bool { return subjects[c] != "" || slices.Contains(cautions, c) }

// Cautions lists, once each, the codes in the list that a result must state itself, since its
// reader may never see the warnings.
func (l List) Cautions() (codes []Code) {
	for _, f := range l {
		if f.Code.isCaution() && !slices.Contains(codes, f.Code) {
			codes = append(codes, f.Code)
		}
	}
	return codes
}
