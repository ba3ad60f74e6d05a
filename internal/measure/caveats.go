package measure

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/table"
)

// A low FPR is easy to have: fail every run, or copy the label. A caveat says that a
// judge's FPR is not the good news that it looks like, and is shown wherever that FPR is.

const (
	// clearGap is the least TPR minus FPR that is not called chance, however few runs show it.
	clearGap = 0.2
	// fewestToMatch is the fewest runs on which never being wrong is suspicious.
	fewestToMatch = 20
)

func (r *Runs) caveats(j *table.Judge, s *Slice, confidence float64) (codes []finding.Code) {
	if j.Outdated {
		codes = append(codes, finding.JudgeOutdated)
	}
	// A hard set is picked for errors, so a sound judge may do worse than chance on it.
	chance := !r.hard && s.FPR != nil && s.TPR != nil &&
		s.TPR.Value-s.FPR.Value < clearGap && !clearlyAbove(s.TPR, s.FPR)
	switch {
	case chance && r.scoresAreReversed(j, s, confidence):
		codes = append(codes, finding.ReversedScores)
	case s.TPR != nil && s.TP == 0 && (s.FP == 0 || !chance):
		codes = append(codes, finding.PassesNoSuccess)
	case chance:
		codes = append(codes, finding.NoBetterThanChance)
	case s.matchesLabel() && !j.Name.IsSelfReport():
		codes = append(codes, finding.EqualsLabel)
	}
	return codes
}

func (s *Slice) matchesLabel() bool {
	answered := s.Failed.Answered + s.Successful.Answered
	return s.FP+s.FN == 0 && s.TP > 0 && s.TN > 0 && answered >= fewestToMatch &&
		s.MostlyAnswered()
}

// scoresAreReversed is the Mann-Whitney test of an AUC below a half, over effective tasks.
func (r *Runs) scoresAreReversed(j *table.Judge, s *Slice, confidence float64) bool {
	if !j.Score.Any() {
		return false
	}
	_, auc := r.roc(j)
	m, n := s.Failed.EffectiveTasks, s.Successful.EffectiveTasks
	deviation := math.Sqrt((m + n + 1) / (12 * m * n))
	return auc != nil && 0.5-*auc > distuv.UnitNormal.Quantile((1+confidence)/2)*deviation
}

// MostlyAnswered reports whether at most a tenth of the verdicts are missing, on the
// failed runs and on all.
func (s *Slice) MostlyAnswered() bool {
	return 9*s.Missing <= s.TP+s.FP+s.TN+s.FN && 10*s.Failed.Answered >= 9*s.Failed.Runs
}

// Uninformative reports whether the verdicts say nothing of the outcome, or the opposite.
func (s *Slice) Uninformative() bool {
	return slices.ContainsFunc(s.Caveats, func(c finding.Code) bool {
		return c == finding.PassesNoSuccess || c == finding.NoBetterThanChance ||
			c == finding.ReversedScores
	})
}

// Findings are the slice's caveats as findings about the judge of that name.
// Whoever found it outdated has said so already.
func (s *Slice) Findings(judge string) (findings finding.List) {
	addf := func(code finding.Code, format string, args ...any) {
		args = append([]any{judge}, args...)
		findings.Add(finding.Newf(code, "%s "+format, args...).About(judge))
	}
	for _, code := range s.Caveats {
		switch code {
		case finding.PassesNoSuccess:
			addf(code, "passes no successful run, so a low false pass rate says nothing good of it")
		case finding.NoBetterThanChance:
			failed := "failed ones"
			if s.CountsTraps {
				failed += ", counting traps"
			}
			addf(code, "is no better than chance on these runs: it passes %.3g%% of the "+
				"successful ones and %.3g%% of the %s", 100*s.TPR.Value, 100*s.FPR.Value, failed)
		case finding.ReversedScores:
			addf(code, "is worse than chance, and its scores look reversed: "+
				"failed runs score higher than successful ones")
		case finding.EqualsLabel:
			addf(code, "equals the label on all of %s: it may be a copy of it, or have seen it",
				counted(s.Failed.Answered+s.Successful.Answered, "run"))
		}
	}
	return findings
}

func judgeCaveats(judges []scoredJudge) (findings finding.List) {
	for _, j := range judges {
		// Nobody relies on the baseline.
		if !j.Name.IsSelfReport() {
			findings = append(findings, j.slice.Findings(j.Name.String())...)
		}
	}
	return findings
}
