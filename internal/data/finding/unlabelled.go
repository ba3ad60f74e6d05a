package finding

// This file owns what a user with no labels is told to do.

const (
	// With no --size, the command goes on with the sample if there is one.
	labelCommand   = `"overrule label"`
	afterLabelling = `"overrule score --set labels" then measures the judges. ` +
		"Labels made elsewhere come in with import, or with --labels FILE."
)

// HowToLabel is the next step for runs with no labels, as the end of a sentence.
// Only a study can store labels, so runs in a file take one step more.
func HowToLabel(inStudy bool) string {
	if inStudy {
		return "label a sample with " + labelCommand
	}
	return "import the runs into a study, and label a sample with " + labelCommand
}

// Unlabelled is the finding that no run has a label. Its message names the next step,
// since a warning is shown without its advice.
func Unlabelled(inStudy bool) Finding {
	f := Newf(NoLabels, "no run has a label: %s", HowToLabel(inStudy))
	f.Advice = afterLabelling
	return f
}
