package report

import (
	"github.com/overrule/overrule/internal/show/document"
	"github.com/overrule/overrule/internal/workspace"
)

// Reward says how far a judge can be trusted, as it is put to work.
func Reward(name string, r *workspace.Deployment, confidence float64) *document.Document {
	d := &document.Document{Warnings: r.Warnings}
	switch g := r.Graded; {
	case g != nil && g.OnFailed != nil && g.OnSuccessful != nil:
		d.Sayf("On labelled runs, %s's mean reward was %.2f for failed runs (%s confidence "+
			"interval %.2f to %.2f), and %.2f for successful ones.", name, g.OnFailed.Value,
			exactPercent(confidence), g.OnFailed.Low, g.OnFailed.High, g.OnSuccessful.Value)
	case r.FPR != nil && r.TPR != nil:
		d.Sayf("On labelled runs, %s rewarded %s of the failed ones (%s %s), and %s of the "+
			"successful ones.", name, valueOf(r.FPR), exactPercent(confidence), intervalOf(r.FPR),
			valueOf(r.TPR))
	}
	if r.Rule == "" && r.FailedProbes == nil {
		d.Suggest("test whether a policy could fool it", "probe", name)
	}
	return d
}
