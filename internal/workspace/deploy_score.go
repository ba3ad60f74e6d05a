package workspace

import (
	"math"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/data/config"
	"github.com/overrule/overrule/internal/data/finding"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/measure"
)

// Value says what is served as the reward.
type Value string

// The values.
const (
	VerdictValue Value = "verdict" // 1 for a pass, and 0 for a fail
	ScoreValue   Value = "score"   // the judge's score, scaled to lie from 0 to 1
)

// measureScores describes a single judge whose score is served, so that no threshold bears on it.
func (d *Deployment) measureScores(name string, t *table.Table, confidence float64) error {
	scale, err := d.Members[0].scoreScale()
	if err != nil {
		return err
	}
	verdicts := d.identifyJudge()
	d.Threshold, d.Graded = nil, &measure.GradedReward{Range: scale}
	d.Warnings = d.Warnings.Without(finding.ThresholdCalibrated)
	if verdicts == nil {
		return nil
	}
	runs := measure.RunsOf(t).Unseen(verdicts)
	*d.Graded = runs.GradedReward(verdicts, scale, confidence)
	d.addWarnings(t, d.Graded.Findings(name))
	if !d.Graded.Measured() {
		d.warnOfOneLabel(name, t)
	}
	d.warnOfScope("the mean rewards of "+name, runs.Basis(confidence).Scope)
	return nil
}

// scoreScale is what the judge's scores are scaled by. The scores that it happened to give are
// no substitute for a range, since a policy in training finds higher ones.
func (j *DeployedJudge) scoreScale() (measure.ScoreScale, error) {
	spec := j.Spec
	switch {
	case j.givesNoScores() || j.SelfReports():
		return measure.ScoreScale{}, bad.Errorf(
			"%s gives verdicts with no score, so --value score has nothing to serve", j.Name)
	case spec.Range != nil && math.IsInf(spec.Range[1]-spec.Range[0], 0):
		return measure.ScoreScale{}, bad.Errorf(
			"the range of %s has no end, so --value score cannot scale its scores: "+
				"declare a finite one in overrule.yaml", j.Name)
	case spec.Range != nil:
		return measure.ScoreScale(spec.Range), nil
	case spec.KindName() == config.KindReward && spec.ScorerName() == config.ScoreByProbability:
		return measure.ScoreScale{0, 1}, nil
	}
	return measure.ScoreScale{}, bad.Errorf(
		"%s has no range, so --value score cannot scale its scores: declare its lowest and "+
			"highest in overrule.yaml, as in range: [0, 10]", j.Name)
}
