package finding

// About a comparison with a baseline.
var (
	BaselineJudgeGone = measuring.define("baseline_judge_gone", Warning,
		"A judge of the baseline has no verdicts now, and misses every gate.",
		"Judge with it, give its new name with --was, or export the baseline without it, with --judges.")
	BaselineJudgeNew = measuring.define("baseline_judge_new", Warning,
		"A judge is not in the baseline, so no gate covers it.",
		"Export a new baseline, or give its old name with --was.")
	BaselineRunsGone = measuring.define("baseline_runs_gone", Warning,
		"Runs of the baseline are gone or have changed. A gate counts them as errors.",
		"Bring them back, or export a baseline without them.")
	BaselineRunsNew = measuring.define("baseline_runs_new", Warning,
		"Runs that the baseline did not judge are left out, so no gate covers them.",
		"Export a new baseline.")
	BaselineKeys = measuring.define("baseline_keys", Warning,
		"Runs were matched with the baseline's without their batch, agent or task.",
		"Import them under the same --batch as then.")
	BaselineLabels = measuring.define("baseline_labels", Warning,
		"Labels have changed since the baseline. Both sides are scored on the present ones.",
		"Check that the change was meant, then export a new baseline.")
	BaselineThreshold = measuring.define("baseline_threshold", Warning,
		"A judge's threshold is not the one that it had in the baseline.",
		"If it was calibrated in another study, declare it in overrule.yaml.")
	BaselineWeights = measuring.define("baseline_weights", Warning,
		"The runs have other sampling weights than in the baseline. The present ones count.",
		"Draw the sample with the same flags and seed as then.")
)
