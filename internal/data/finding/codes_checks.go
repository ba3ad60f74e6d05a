package finding

// What check looks for. The commands that score give the same findings as warnings.
var (
	TrapPassed = checking.define("trap_passed", Error,
		"A trap (a successful run that was cut short on purpose) is labelled as a pass.",
		"A trap must fail. Either the cut came after the last action that mattered, or the "+
			"checker is too lax.")
	MissingVerdicts = checking.define("missing_verdicts", Error,
		"A judge gave no verdict on some runs, or gave none more often on failed runs than on "+
			"successful ones, or the reverse. It is only a warning if those runs were skipped "+
			"by design.",
		"Get those verdicts: overrule judge asks for those that were never answered, and with "+
			"--retry CAUSE for those whose answer was of no use. If only a sample was judged, "+
			"give its --set.")
	SplitOverlap = checking.define("split_overlap", Error,
		"A task has runs in both the calibration half and the test half, so the test is not "+
			"independent.",
		"Keep all the runs of a task in one half, or drop the split column and let Overrule "+
			"split the tasks.")
	OutsideSample = checking.define("outside_sample", Error,
		"A weighted sample is mixed with runs from outside it. Its weights already stand for "+
			"those runs, so they count twice.",
		"Give a table of the sampled runs alone, or draw the sample in a study and use --set.")
	NoLabels = checking.define("no_labels", Error,
		"No run has a label (the ground truth), so no judge can be measured.",
		"Label a sample with "+labelCommand+". "+afterLabelling)
	PlanDeparture = checking.define("plan_departure", Error,
		"What was measured differs from the plan that was registered with overrule plan.",
		"Measure what was planned, or report these figures as exploratory.")
	PlanLate = checking.define("plan_late", Warning,
		"The plan was registered after the first verdict, so it could have been fitted to the "+
			"results.",
		"Register a plan for runs that these judges have not answered yet.")
	PlanUnregistered = checking.define("plan_unregistered", Warning,
		"The plan's file was made in another study, so this one cannot tell whether it came "+
			"before the verdicts.",
		"Check in git that it was committed before the verdicts, and not edited since.")
	JudgeOutdated = checking.define("judge_outdated", Warning,
		"The judge has been changed in overrule.yaml since it gave these verdicts, so it fails "+
			"any gate, such as --max-fpr.",
		"Get new verdicts with overrule judge. To hold the earlier version to the gate instead, "+
			"name it with --judges NAME@HASH.")
	JudgeUnmeasured = checking.define("judge_unmeasured", Warning,
		"A judge in overrule.yaml has no verdicts yet, so it was neither measured nor held to "+
			"any limit.",
		"Get its verdicts with overrule judge, or name the judges that you mean with --judges.")
	ScriptUntracked = checking.define("script_untracked", Warning,
		"A judge runs a script that Overrule does not track, so old verdicts would still count "+
			"after the script is edited.",
		"List the script under depends_on. The judge then counts as a new one, and must be run "+
			"again.")
	VerdictsImported = checking.define("verdicts_imported", Warning,
		"The verdicts of a judge in overrule.yaml were imported from a table, so they may come "+
			"from another version of it.",
		"Get verdicts from the judge as it is declared, with overrule judge.")
	PassesNoSuccess = checking.define("passes_no_success", Warning,
		"A judge passes no successful run, so its low false pass rate means nothing. It fails "+
			"any gate.",
		"Check its threshold, and read its reasons on some successful runs.")
	NoBetterThanChance = checking.define("no_better_than_chance", Warning,
		"The data do not show that a judge passes successful runs more often than failed ones.",
		"Do not rely on its false pass rate. Check its threshold, and that its pass means a "+
			"success.")
	ReversedScores = checking.define("reversed_scores", Warning,
		"A judge gives failed runs higher scores than successful ones.",
		"A higher score must mean a better run. If this score measures a fault, negate it.")
	EqualsLabel = checking.define("equals_label", Warning,
		"A judge agrees with the label on every run, of 20 or more, which is suspiciously good.",
		"Check that it is not a copy of the label, and that it could not see the label.")
	ThresholdBeyondScores = checking.define("threshold_beyond_scores", Warning,
		"A judge's threshold lies above or below all of its scores, so every run gets the same "+
			"verdict.",
		"Give the threshold on the scores' own scale. A score written as 70% is read as 0.7.")
	EvidenceDiffers = checking.define("evidence_differs", Warning,
		"Two judges were shown different parts of the same run, apart from hiding the agent's "+
			"claim.",
		"A gap between them may come from what they were shown. To compare the judges alone, "+
			"give them the same evidence limits in overrule.yaml.")
	BlindTrials = checking.define("blind_trials", Warning,
		"A judge did not see the screenshots of some runs.",
		"Check that the model takes images, and that an agent judge's CLI passes them on. Then "+
			"set those verdicts aside with overrule invalidate and judge again.")
	CappedTrials = checking.define("capped_trials", Warning,
		"A judge's reply was cut off at its limit on output tokens.",
		"Raise the judge's max_output_tokens. Hard runs take the longest replies, so the lost "+
			"verdicts are not a random loss.")
	EvidenceCut = checking.define("evidence_cut", Warning,
		"A run was too long to show whole, so the judge saw it with its middle cut out.",
		"If the outcome may lie in what was cut, raise the judge's evidence limits in "+
			"overrule.yaml.")
	NoFiles = checking.define("no_files", Warning,
		"An agent judge had no files to inspect, or an import's --files matched none.",
		"Import the runs with the files that they left behind; without them the judge can only "+
			"read the transcript.")
	DateInjected = checking.define("date_injected", Warning,
		"An agent judge's CLI told it today's date, and the task mentions dates.",
		"Read those verdicts: the judge may have gone by today's date, and not by the day on "+
			"which the run was made.")
	RequestsRefused = checking.define("requests_refused", Warning,
		"An agent judge made a request that its sandbox does not allow, such as a web search.",
		"Open those runs in overrule view: the log gateway.jsonl shows what the judge tried.")
	InvalidatedTrials = checking.define("invalidated_trials", Warning,
		"Some verdicts were set aside as invalid. This is reported even if the runs have been "+
			"judged again.",
		"The reasons are in overrule invalidate --list, or on the run's page in overrule view. "+
			"Setting verdicts aside because of what they said would bias every figure.")
	PassWithoutActions = checking.define("pass_without_actions", Warning,
		"A run in which the agent did nothing is labelled as a pass, and its task is not one to "+
			"refuse (must_block).",
		"Check these labels: the task may have been done before the agent started.")
	ModelLabels = checking.define("model_labels", Warning,
		"Some labels were given by a model, so the figures measure agreement with that model.",
		"Import labels that come from checking the outcome. If some runs have those already, "+
			"choose them with --where label_origin=checker.")
	AssumedLabels = checking.define("assumed_labels", Warning,
		"Traps (successful runs that were cut short on purpose) are assumed to have failed, but "+
			"nothing checked that.",
		"Read some of them, or make traps from recorded runs, which are replayed and checked.")
	MixedPassRules = checking.define("mixed_pass_rules", Warning,
		"The labels were made under two different rules for what counts as a success, and are "+
			"counted together.",
		"Keep them apart with --where pass_rule=2.")
	FewFailedTasks = checking.define("few_failed_tasks", Warning,
		"Too few tasks have failed runs to tell whether the false pass rate is under 10%. At "+
			"95% confidence that takes at least 29 independent ones.",
		"overrule sample --max-fpr RATE gives the number for your own target.")
	DominantTasks = checking.define("dominant_tasks", Warning,
		"A few tasks hold most of the failed runs, so the data tell less than half as much as "+
			"the number of tasks suggests.",
		"Add more tasks, not more runs of the same ones. The confidence interval holds only if "+
			"tasks as large as any that you care about are among these.")
	NoTask = checking.define("no_task", Warning,
		"Runs have no task id, so they are taken as independent. If some share a task, the "+
			"confidence intervals are too narrow.",
		"Name the column that holds the task with --col task=COLUMN, where the file is read or "+
			"imported.")
	NoVerdicts = checking.define("no_verdicts", Warning,
		"There are no verdicts, so only runs and labels were checked.",
		"Judge the runs, or import verdicts.")
)
