package finding

// About which runs were counted, and what the figures can bear.
var (
	SetNotApplied = measuring.define("set_not_applied", Warning,
		"Some runs belong to a weighted sample or a hard set, but were counted as ordinary "+
			"runs, which can bias the rates.",
		"Add the --set that the message names.")
	WeightsDiffer = measuring.define("weights_differ", Warning,
		"A run was imported more than once, with different sampling probabilities. The latest "+
			"one is used.",
		"To use the weights of one import, name its sample with --set.")
	FreshTrialsLeftOut = measuring.define("fresh_trials_left_out", Warning,
		"A judge was asked again about the runs of a hard set (runs picked for judges' errors). "+
			"Those verdicts are left out here, as they would flatter it.",
		"Give that hard set with --set to see them.")
	SelectingTrials = measuring.define("selecting_trials", Warning,
		"A judge is scored on the same verdicts whose errors picked the runs of the hard set, "+
			"so it looks worse than it is.",
		"Get new verdicts on the set with overrule judge --fresh.")
	BalancedWithheld = measuring.define("balanced_withheld", Warning,
		"A judge has no balanced score on the hard set: it answered under 80% of the set, or "+
			"none of the runs that one judge's errors picked.",
		"Judge the rest of the set.")
	ThinGroup = measuring.define("thin_group", Warning,
		"A judge answered under 80% of the runs that one judge's errors picked for the hard "+
			"set, so its balanced score rests on few of them.",
		"Judge the rest of the set.")
	WholePopulation = measuring.define("whole_population", Warning,
		"The sample is so large that it holds every run.",
		"Ask for fewer runs, or use no sample.")
	UnlabelledLeftOut = measuring.define("unlabelled_left_out", Warning,
		"The sample is balanced between failed and successful runs, so runs with no label "+
			"cannot be in it.",
		"Label them, or balance the sample over another column.")
	OneJudge = measuring.define("one_judge", Warning,
		"There is no second judge to compare with.",
		"Have another judge give verdicts on the same runs.")
	NoCommonRuns = measuring.define("no_common_runs", Warning,
		"Two judges cannot be compared, since no labelled run has a verdict from both.",
		"Judge the same runs with both.")
	Dialogues = measuring.define("dialogues", Warning,
		"The agent's claim of success was hidden from the judge, but in a dialogue the user may "+
			"repeat it.",
		"Expect the measured effect of hiding the claim to be too small.")
	ModelClaims = measuring.define("model_claims", Warning,
		"Whether the agent claimed success was read from its final message by a model, which "+
			"can be wrong.",
		"Check some of those messages yourself.")
	ReadQuestions = measuring.define("read_questions", Warning,
		"On a task that asks a question, a right answer in other words does not match the "+
			"expected one, and counts as a false claim of success.",
		"Read those runs before you believe the figure.")
	SetAside = measuring.define("set_aside", Warning,
		"Runs whose label was disputed or left undecided are not used to correct the pass rate. "+
			"Judges often err on such runs.",
		"Expect the correction to be too small.")
	FewUnlabelled = measuring.define("few_unlabelled", Warning,
		"There are fewer unlabelled runs than labelled ones, so their own pass rate may fall "+
			"outside the confidence interval by chance.",
		"Take the interval as one for runs like these, not for these very runs.")
	LabelsNotRandom = measuring.define("labels_not_random", Warning,
		"The judge passes the labelled runs at another rate than the unlabelled ones, so they "+
			"do not look like a random sample, which the estimate assumes.",
		"Use --method rogan-gladen, which assumes only that the judge's error rates are the "+
			"same in both.")
	OtherRuns = measuring.define("other_runs", Warning,
		"The unlabelled runs come from other agents or batches than the labelled ones.",
		"A judge errs differently on different agents. Label some of these runs too.")
	MissingDiffers = measuring.define("missing_differs", Warning,
		"A judge's verdicts are missing more or less often on the unlabelled runs than on the "+
			"labelled ones, which can bias the estimate.",
		"Get the missing verdicts, or label a random sample of these runs.")
	RankingReversed = measuring.define("ranking_reversed", Warning,
		"The judge ranks two groups in one order, and the pass rates corrected for its errors "+
			"rank them in the other.",
		"Do not rank them by the judge alone. Label more runs if the confidence interval of the "+
			"difference includes zero.")
	FewScores = measuring.define("few_scores", Warning,
		"Under half of a judge's verdicts have a score, so it has no ROC curve.",
		"Have the judge give a score with every verdict.")
	FailedShareUnknown = measuring.define("failed_share_unknown", Warning,
		"It cannot be estimated how many of the exported runs, which a judge passed, really "+
			"failed.",
		"Label more of the judged runs.")
)
