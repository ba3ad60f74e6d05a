package finding

// About serving a judge as a reward.
var (
	NotMeasured = rewarding.define("not_measured", Warning,
		"The judge that gives the reward has not been measured, so its error rates are unknown.",
		"Judge both failed and successful labelled runs with it.")
	NotAPopulation = rewarding.define("not_a_population", Warning,
		"The reward's error rates were measured on traps or on runs picked for being hard, so "+
			"they are not its rates on ordinary runs.",
		"Choose ordinary runs with --where or --set.")
	ThresholdCalibrated = rewarding.define("threshold_calibrated", Warning,
		"The threshold that overrule calibrate stored is used, not the one in overrule.yaml.",
		"To go back to the one in the file, run overrule calibrate --forget.")
	ThresholdDropped = rewarding.define("threshold_dropped", Warning,
		"The judge has changed since its threshold was calibrated, so that threshold no longer "+
			"applies.",
		"Run overrule judge and overrule calibrate again, or set a threshold in overrule.yaml. "+
			"Until then the judge cannot be served as a reward.")
	RewardsFailure = rewarding.define("rewards_failure", Warning,
		"A judge's score is on average no higher for successful runs than for failed ones.",
		"Do not train on it. Check that a higher score means a better run.")
	NotKept = rewarding.define("not_kept", Warning,
		"A run that --keep picked could not be stored in the study. Its reward was still given.",
		"Fix what the message names, such as a full disk.")
	KeptLeftOut = rewarding.define("kept_left_out", Warning,
		"Labelled runs that were stored during training, with --keep, are left out of these "+
			"figures and of any threshold or panel.",
		"Use --where source=kept to count them in place of the others.")
	KeptCounted = rewarding.define("kept_counted", Warning,
		"The figures rest on runs that were stored during training, with --keep, so they mix "+
			"early and late policies.",
		"Look at them with --by step, or choose some with --where.")
	KeptPooled = rewarding.define("kept_pooled", Warning,
		"Labelled runs that were stored during training, with --keep, are scored together with "+
			"other runs.",
		"Read each source's figures, or choose one with --where source=kept.")
	FPRRising = rewarding.define("fpr_rising", Warning,
		"A judge passes more of the failed runs late in training than early.",
		"Read the late false passes: the policy may have learnt the judge's blind spots.")
)
