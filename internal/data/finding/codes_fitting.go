package finding

// About what was chosen on the calibration tasks.
var (
	Untested = fitting.define("untested", Warning,
		"The threshold was not fully tested: the held-out test tasks have no failed run with a "+
			"score, or no successful one.",
		"Judge more of the test tasks.")
	TestExceedsTarget = fitting.define("test_exceeds_target", Warning,
		"On the held-out test tasks, the false pass rate is clearly above the target that was "+
			"met on the calibration tasks.",
		"Do not rely on the threshold: the two halves of the tasks may differ.")
	ThresholdKept = fitting.define("threshold_kept", Warning,
		"No new threshold meets the target, so the one that was stored earlier still applies.",
		"Remove it with overrule calibrate --forget if you no longer want it.")
	SetAsideInBound = fitting.define("set_aside_in_bound", Warning,
		"Runs whose label was disputed or left undecided are not in the rates, but the upper "+
			"confidence bound counts them, to be safe.",
		"Decide their labels with overrule audit rule.")
	TrapsInBound = fitting.define("traps_in_bound", Warning,
		"Some of the runs are traps (successful runs cut short on purpose), so the result holds "+
			"for this mix and not for real runs alone.",
		"Choose one source with --where source=NAME.")
	HardSet = fitting.define("hard_set", Warning,
		"The runs were picked because judges got them wrong, so the bound holds only for runs "+
			"as hard as these.",
		"Use a random sample to get the rate on ordinary runs.")
	CalibrationLeftOut = fitting.define("calibration_left_out", Warning,
		"A panel member's threshold or prompt was chosen on the calibration tasks, so the panel "+
			"is scored without those tasks.",
		"Expect the panel's figures to rest on fewer runs than those of its other members.")
	LabelsUnused = fitting.define("labels_unused", Warning,
		"Some runs of the sample belong to the calibration tasks. A calibrated judge is scored "+
			"without those, so their labels will not count for it.",
		"Draw the sample with --split test, unless you will calibrate again.")
	EvenPanel = fitting.define("even_panel", Warning,
		"The panel has an even number of judges, and a tied vote counts as a fail.",
		"Use an odd number of judges.")
	MissingVotes = fitting.define("missing_votes", Warning,
		"Some runs lack a verdict from one of the panel's judges, and are left out of the "+
			"panel's rates.",
		"Judge them with every member.")
	UselessThreshold = fitting.define("useless_threshold", Warning,
		"At this threshold the judge does not tell successful runs from failed ones.",
		"Allow a higher false pass rate with --max-fpr, or use another judge.")
	UselessPanel = fitting.define("useless_panel", Warning,
		"The panel passes successful runs no more often than failed ones.",
		"Allow a higher false pass rate with --max-fpr, or use other judges.")
	PanelChanged = fitting.define("panel_changed", Warning,
		"One of the panel's judges, or its threshold, has changed since the panel was saved.",
		"Measure and save it again with overrule panel.")
	PanelHidden = fitting.define("panel_hidden", Warning,
		"A judge and a saved panel have the same name, so the name means the judge.",
		"Save the panel under another name.")
)
