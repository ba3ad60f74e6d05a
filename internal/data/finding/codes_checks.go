package finding

// What check looks for. The commands that score give the same findings as warnings.
var (
	TrapPassed = checking.define("trap_passed", Error,
		"A trap is labelled as a pass.",
		"A run that was cut short must fail. Either the cut came after the last action that "+
			"mattered, or the checker is too lax.")
	MissingVerdicts = checking.define("missing_verdicts", Error,
		"Runs lack a verdict, or the share that lacks one differs by label. It is only a "+
			"warning if all were skipped by design.",
		"Get those verdicts: overrule judge asks for those that are due, and with --retry CAUSE "+
			"for the others. If only a sample was judged, give its --set.")
	SplitOverlap = checking.define("split_overlap", Error,
		"A task has runs in both calibration and test.",
		"Keep all the runs of a task on one side, or drop the split column and let a hash of "+
			"the task decide.")
	OutsideSample = checking.define("outside_sample", Error,
		"Runs with no stratum and no weight are counted beside a weighted sample.",
		"Give a table of the sampled runs alone, or draw the sample in a study and use --set.")
	NoLabels = checking.define("no_labels", Error,
		"No run has a label.",
		"Label a sample with "+labelCommand+". "+afterLabelling)
	PlanDeparture = checking.define("plan_departure", Error,
		"The measurement departs from the plan.",
		"Measure what was planned, or report these figures as exploratory.")
	PlanLate = checking.define("plan_late", Warning,
		"The plan came after the first verdict.",
		"Plan on runs that these judges have not answered yet.")
	PlanUnregistered = checking.define("plan_unregistered", Warning,
		"The plan is a file that another study made, so this one cannot vouch for its date.",
		"Check in git that it was committed before the verdicts, and not edited since.")
	JudgeOutdated = checking.define("judge_outdated", Warning,
		"The verdicts are not those of the judge as overrule.yaml declares it now. It meets no "+
			"gate.",
		"Measure it with overrule judge. To gate the earlier judge all the same, name it with "+
			"--judges NAME@HASH.")
	JudgeUnmeasured = checking.define("judge_unmeasured", Warning,
		"A judge in overrule.yaml has no verdicts, so no gate says anything of it.",
		"Measure it with overrule judge, or name the judges to gate with --judges.")
	ScriptUntracked = checking.define("script_untracked", Warning,
		"A judge runs a script that is no part of its identity, so an edit to it goes unnoticed.",
		"List the script under depends_on. That makes it another judge, to be measured again.")
	VerdictsImported = checking.define("verdicts_imported", Warning,
		"A declared judge's verdicts came from a table, so they may be another judge's.",
		"Measure it as it is declared, with overrule judge.")
	PassesNoSuccess = checking.define("passes_no_success", Warning,
		"A judge passes no successful run, so its low FPR is worth nothing. It meets no gate.",
		"Check its threshold, and read its reasons on some successful runs.")
	NoBetterThanChance = checking.define("no_better_than_chance", Warning,
		"A judge is not shown to pass successful runs more often than failed ones.",
		"Do not rely on its FPR. Check its threshold, and that its pass means a success.")
	ReversedScores = checking.define("reversed_scores", Warning,
		"A judge scores failed runs above successful ones.",
		"A higher score must mean a better run. If this one measures a fault, negate it.")
	EqualsLabel = checking.define("equals_label", Warning,
		"A judge matches the label on every one of 20 runs or more.",
		"Check that it is not a copy of the label, and that it could not see the label.")
	ThresholdBeyondScores = checking.define("threshold_beyond_scores", Warning,
		"A threshold lies above or below all of a judge's scores.",
		"Give the threshold on the scores' own scale. A score written as 70% is read as 0.7.")
	EvidenceDiffers = checking.define("evidence_differs", Warning,
		"Two judges in the same claim mode were shown different evidence of a run.",
		"A gap between them may come from what they were shown. Give them the same evidence "+
			"limits to compare the judges alone.")
	BlindTrials = checking.define("blind_trials", Warning,
		"A judge did not see the screenshots.",
		"Check that the model takes images and that its harness passes them on, then invalidate "+
			"those trials and judge again.")
	CappedTrials = checking.define("capped_trials", Warning,
		"A judge's reply hit its output cap.",
		"Raise the judge's output cap. Hard runs take the longest replies, so these are not a "+
			"random loss.")
	EvidenceCut = checking.define("evidence_cut", Warning,
		"A judge was shown a run with its middle cut out.",
		"Raise the judge's evidence limits if the outcome may lie in what was cut.")
	NoFiles = checking.define("no_files", Warning,
		"An agent judge had no files to inspect, or an import's --files matched none.",
		"Import the runs with the files that they left behind; without them the judge can only "+
			"read the transcript.")
	DateInjected = checking.define("date_injected", Warning,
		"An agent judge's harness told it today's date, and the task mentions dates.",
		"Read those verdicts: the judge may have held the run to today's date, and not to the "+
			"day it was made.")
	RequestsRefused = checking.define("requests_refused", Warning,
		"The gateway refused a request of an agent judge.",
		"Open those runs in overrule view: the trial's gateway.jsonl shows what the judge "+
			"tried.")
	InvalidatedTrials = checking.define("invalidated_trials", Warning,
		"Trials were set aside, even if they have been judged again.",
		"The reasons are in overrule invalidate --list, or on the run's page in overrule view. "+
			"Setting trials aside for what they said would bias every figure.")
	PassWithoutActions = checking.define("pass_without_actions", Warning,
		"A run with no actions is labelled as a pass, and its task is not must_block.",
		"Audit these labels: the task may have been done before the agent started.")
	ModelLabels = checking.define("model_labels", Warning,
		"Labels came from a model.",
		"Bring in labels from a check of the outcome. If some runs have those already, choose "+
			"them with --where label_origin=checker.")
	AssumedLabels = checking.define("assumed_labels", Warning,
		"Traps are labelled as failures, though nothing checked them.",
		"Read some of them, or make traps from recorded runs, which are replayed and checked.")
	MixedPassRules = checking.define("mixed_pass_rules", Warning,
		"Labels under both pass rules are pooled.",
		"Keep them apart with --where pass_rule=2.")
	FewFailedTasks = checking.define("few_failed_tasks", Warning,
		"The interval leaves open whether the FPR is under 10%, and there are too few effective "+
			"failed tasks to show that it is: 29 at 95% confidence.",
		"overrule sample --max-fpr RATE gives the number for your target.")
	DominantTasks = checking.define("dominant_tasks", Warning,
		"The effective failed tasks are under half of the real ones.",
		"The interval holds only if these runs include the population's large tasks. Add tasks, "+
			"not more runs of the same ones.")
	NoTask = checking.define("no_task", Warning,
		"Runs have no task, so the intervals take them as independent.",
		"Name the column that holds the task with --col task=COLUMN, where the file is read or "+
			"imported.")
	NoVerdicts = checking.define("no_verdicts", Warning,
		"There are no verdicts, so only runs and labels were checked.",
		"Judge the runs, or import verdicts.")
)
