package finding

// About a comparison with a baseline.
var (
	BaselineJudgeGone = measuring.define("baseline_judge_gone", Warning,
		"A judge in the baseline (the file of earlier verdicts) has no verdicts now, so it "+
			"fails every gate.",
		"Judge the runs with it. If it was renamed, say so with --was. If it is gone for good, "+
			"export the baseline without it, using --judges.")
	BaselineJudgeNew = measuring.define("baseline_judge_new", Warning,
		"A judge is not in the baseline (the file of earlier verdicts), so it was not checked "+
			"for getting worse.",
		"Export a new baseline, or give its old name with --was.")
	BaselineRunsGone = measuring.define("baseline_runs_gone", Warning,
		"Some runs in the baseline are gone or have changed. A gate counts them as errors of "+
			"the judge.",
		"Bring them back, or export a baseline without them.")
	BaselineRunsNew = measuring.define("baseline_runs_new", Warning,
		"Some runs have no verdict in the baseline, so they are left out of the comparison and "+
			"of its gates.",
		"Export a new baseline.")
	BaselineKeys = measuring.define("baseline_keys", Warning,
		"Some runs differ from the baseline's in their batch, agent or task, and were matched "+
			"without it.",
		"Import them under the same --batch as when the baseline was exported.")
	BaselineLabels = measuring.define("baseline_labels", Warning,
		"Labels have changed since the baseline was exported. The old and the new verdicts are "+
			"both scored against the present labels.",
		"Check that the change was meant, then export a new baseline.")
	BaselineThreshold = measuring.define("baseline_threshold", Warning,
		"A judge's threshold is not the one that it had in the baseline.",
		"If it was calibrated in another study, declare it in overrule.yaml.")
	BaselineWeights = measuring.define("baseline_weights", Warning,
		"The runs' sampling weights differ from those in the baseline. The present ones are "+
			"used.",
		"Draw the sample with the same flags and seed as for the baseline.")
)
