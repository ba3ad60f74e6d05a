package finding

// This file is the one table of codes. Each has a severity, says when it is found, and gives
// advice. docs/findings.md is made from it: go test ./internal/data/finding -update

var (
	checking  = &topic{title: "Is the measurement sound?"}
	reading   = &topic{title: "Tables"}
	importing = &topic{title: "Importing and recording runs"}
	judging   = &topic{title: "Judging and rewards"}
	measuring = &topic{title: "Sets, comparisons and estimates"}
	fitting   = &topic{title: "Thresholds and panels"}
	auditing  = &topic{title: "Audits and releases"}
	history   = &topic{title: "Breaks in the history"}
)

// What check looks for. The commands that score give the same findings as warnings.
var (
	TrapPassed = checking.define("trap_passed", Error,
		"A trap is labelled as a pass.",
		"A run that was cut short must fail. Either the cut came after the last action that "+
			"mattered, or the checker is too lax.")
	MissingVerdicts = checking.define("missing_verdicts", Error,
		"Runs lack a verdict, or the share that lacks one differs by label. It is only a "+
			"warning if all were skipped by design.",
		"Judge these runs again, or choose runs that every judge answered with --set or "+
			"--where. overrule score gives the causes.")
	SplitOverlap = checking.define("split_overlap", Error,
		"A task has runs in both calibration and test.",
		"Keep all the runs of a task on one side, or drop the split column and let a hash of "+
			"the task decide.")
	OutsideSample = checking.define("outside_sample", Error,
		"Runs with no stratum and no weight are counted beside a weighted sample.",
		"Give a table of the sampled runs alone, or draw the sample in a study and use --set.")
	NoLabels = checking.define("no_labels", Error,
		"No run has a label.",
		"Bring labels in with --labels FILE, or import them into the study.")
	PlanDeparture = checking.define("plan_departure", Error,
		"The measurement departs from the plan.",
		"Measure what was planned, or report these figures as exploratory.")
	PlanLate = checking.define("plan_late", Warning,
		"The plan came after the first verdict.",
		"Plan on runs that these judges have not answered yet.")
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
		"Prefer labels from a check of the outcome, or leave these out with --where "+
			"label_origin=checker.")
	AssumedLabels = checking.define("assumed_labels", Warning,
		"Traps are labelled as failures, though nothing checked them.",
		"Read some of them, or make traps from recorded runs, which are replayed and checked.")
	MixedPassRules = checking.define("mixed_pass_rules", Warning,
		"Labels under both pass rules are pooled.",
		"Keep them apart with --by pass_rule or --where pass_rule=2.")
	FewFailedTasks = checking.define("few_failed_tasks", Warning,
		"There are too few effective failed tasks to show even an FPR under 10%: 29 at 95% "+
			"confidence.",
		"overrule sample --max-fpr RATE gives the number for your target.")
	DominantTasks = checking.define("dominant_tasks", Warning,
		"The effective failed tasks are under half of the real ones.",
		"The interval holds only if these runs include the population's large tasks. Add tasks, "+
			"not more runs of the same ones.")
	NoTask = checking.define("no_task", Warning,
		"Runs have no task, so the intervals take them as independent.",
		"Name the column that holds the task with --col task=COLUMN.")
	NoVerdicts = checking.define("no_verdicts", Warning,
		"There are no verdicts, so only runs and labels were checked.",
		"Judge the runs, or import verdicts.")
)

// About a table of verdicts or labels.
var (
	Unrecognised = reading.define("unrecognised", Warning,
		"A column holds words that are neither a pass nor a fail. They count as missing.",
		"Replace them with true and false.")
	ColumnNotRead = reading.define("column_not_read", Warning,
		"A column cannot be read in this shape of table.",
		"Rename or drop it, as the message says.")
	DuplicateRows = reading.define("duplicate_rows", Warning,
		"Rows repeat a run and trial, and are counted once.",
		"Check that no file was given twice.")
	RepeatedRuns = reading.define("repeated_runs", Warning,
		"A run is given more than once.",
		"Name the trial with --col trial=COLUMN, or tell the runs apart with --col run=A+B.")
	PartialKey = reading.define("partial_key", Warning,
		"A run id appears both with and without a batch, agent or task, and counts as two runs.",
		"Fill in the empty cells.")
	SeveralIdentities = reading.define("several_identities", Warning,
		"One judge's name comes with several identities, which are reported apart.",
		"Choose one with --judges NAME@IDENTITY.")
	ProbabilityMissing = reading.define("probability_missing", Warning,
		"Some runs have no inclusion probability, and weigh 1.",
		"Fill it in for every sampled run.")
	LabelsUnmatched = reading.define("labels_unmatched", Warning,
		"The file of labels names runs that the table lacks.",
		"Check that both files spell the run ids alike.")
	LabelsReplaced = reading.define("labels_replaced", Warning,
		"The file of labels differs from the table's own, and wins.",
		"Check which of the two is right.")
	NoClaims = reading.define("no_claims", Warning,
		"The table has no column of claims.",
		"Name it with --col claimed=COLUMN.")
	SimilarValues = reading.define("similar_values", Warning,
		"Two values of a column look alike, and are counted apart.",
		"Make them the same if they mean the same.")
	ScoreScale = reading.define("score_scale", Warning,
		"Scores lie outside 0 to 1, and the threshold is the default.",
		"Give the judge a threshold on its own scale.")
	NoRunID = reading.define("no_run_id", Warning,
		"An imported table has no run ids, so each row is a new run.",
		"Name the id with --col run=COLUMN.")
	UnmatchedRows = reading.define("unmatched_rows", Warning,
		"Imported rows match no run in the study, and became runs with nothing to judge.",
		"Check the ids, or import the runs too.")
	ColumnKept = reading.define("column_kept", Warning,
		"An imported column differs from what the runs were stored with, which is kept.",
		"To keep both, import under another --batch.")
	LabelsChanged = reading.define("labels_changed", Warning,
		"An import changes labels. The earlier ones stay in their history.",
		"Check that the new labels are the right ones.")
	VerdictsChanged = reading.define("verdicts_changed", Warning,
		"Imported verdicts replace those stored for the same run and trial.",
		"To add further trials, give a trial column.")
	NewIdentity = reading.define("new_identity", Warning,
		"An imported judge is not the study's judge of that name.",
		"The earlier one is NAME@previous.")
)

// About runs on their way into a study.
var (
	BrokenEvidence = importing.define("broken_evidence", Warning,
		"A part of a run is lost, so no judge will grade it.",
		"Import the whole run under a new --batch.")
	NothingToJudge = importing.define("nothing_to_judge", Warning,
		"Runs have a label and no trajectory.",
		"Import the trajectories to judge them.")
	LogCut = importing.define("log_cut", Warning,
		"A log ends early, and is read up to there.",
		"Check that it was copied whole.")
	LinksLeftOut = importing.define("links_left_out", Warning,
		"A run left links or special files behind, which are not attached.",
		"Replace them with plain files if a judge needs them.")
	ParentAbsent = importing.define("parent_absent", Warning,
		"Runs name a parent that is not in the study.",
		"Import the parents first.")
	SubagentAbsent = importing.define("subagent_absent", Warning,
		"A run names a subagent whose trajectory is absent.",
		"Put that trajectory beside the run's.")
	EarlierAttempt = importing.define("earlier_attempt", Warning,
		"A folder holds several attempts, and only the last has its label.",
		"Give each attempt a folder of its own.")
	StepKeyDropped = importing.define("step_key_dropped", Warning,
		"A key in the steps is not kept, since it may give the answer away.",
		"Move what a judge should see into a documented key.")
	VerdictsInRuns = importing.define("verdicts_in_runs", Warning,
		"A file of runs has verdicts, which are kept only as a column.",
		"Import the file again with --from table.")
	NoBrief = importing.define("no_brief", Warning,
		"Simulations come without their task, so --show-brief has nothing to show.",
		"Import results that include the tasks.")
	NoSamples = importing.define("no_samples", Warning,
		"A log has no samples.",
		"Run the evaluation with its samples logged.")
	Crashed = importing.define("crashed", Warning,
		"The harness cut trials short, so they are unlabelled.",
		"Run them again.")
	FirstScorer = importing.define("first_scorer", Warning,
		"Labels come from the first scorer.",
		"Choose another with --scorer.")
	ScorerAbsent = importing.define("scorer_absent", Warning,
		"Samples have no score from the scorer, and are unlabelled.",
		"Score them, or choose another with --scorer.")
	ScoreUnread = importing.define("score_unread", Warning,
		"A score is neither a number nor a known grade, so its sample is unlabelled.",
		"Choose another scorer with --scorer.")
	RewardScale = importing.define("reward_scale", Warning,
		"Rewards go above 1, and all from 1 up pass.",
		"Set --pass-at for their scale.")
	OutcomesUnread = importing.define("outcomes_unread", Warning,
		"A file of outcomes cannot be read, so it gives no labels.",
		"Evaluate those runs again.")
	OutcomesDiffer = importing.define("outcomes_differ", Warning,
		"A run was evaluated more than once with different outcomes, and is unlabelled.",
		"Keep only the evaluation that counts.")
	OutcomesUnassigned = importing.define("outcomes_unassigned", Warning,
		"A file of outcomes could belong to several folders of trajectories.",
		"Move it into the right one.")
	OtherPatch = importing.define("other_patch", Warning,
		"An outcome is about another patch than the run's, and gives no label.",
		"Evaluate the run's own patch.")
	NoReset = importing.define("no_reset", Warning,
		"Each episode starts from what the last one left.",
		"Set environment.reset.")
	AgentCrashed = importing.define("agent_crashed", Warning,
		"The agent failed after it had acted. Its run is kept.",
		"Read the error in the message.")
	CheckerBroke = importing.define("checker_broke", Warning,
		"The checker failed, so the run has no label.",
		"Mend the checker, and record under a new --batch.")
	TrapsWithoutFiles = importing.define("traps_without_files", Warning,
		"Traps lack the files that the whole run left behind.",
		"Do not measure a judge that looks for files on these traps.")
	SeedKept = importing.define("seed_kept", Warning,
		"The study keeps the seed that it was made with.",
		"Make a new study for another seed.")
)

// About judges, and about serving one as a reward.
var (
	JudgeChanged = judging.define("judge_changed", Warning,
		"A judge's declaration has changed, so it is another judge.",
		"Judge again to measure it. The earlier verdicts are kept as NAME@previous.")
	SameJudge = judging.define("same_judge", Warning,
		"Two judges are declared alike, and share their verdicts.",
		"Use --trials to repeat a judge.")
	UnknownPlaceholder = judging.define("unknown_placeholder", Warning,
		"A prompt has an unknown placeholder, which is sent as it stands.",
		"Check its spelling.")
	NothingRecorded = judging.define("nothing_recorded", Warning,
		"Runs have no instruction or steps, so nothing can judge or review them.",
		"Import the runs themselves.")
	Uncollected = judging.define("uncollected", Warning,
		"Workers were handed trials whose verdicts have not been collected.",
		"Judge with the same --temporal and --bucket to collect them.")
	NoFinalMessage = judging.define("no_final_message", Warning,
		"Runs have no final message for the reader of claims.",
		"Give their claims in a table.")
	UnreadableClaims = judging.define("unreadable_claims", Warning,
		"The reader of claims gave no usable answer.",
		"Try another model as the reader.")
	NotMeasured = judging.define("not_measured", Warning,
		"The reward's error rates are unknown.",
		"Judge both failed and successful labelled runs with it.")
	NotAPopulation = judging.define("not_a_population", Warning,
		"The reward's error rates rest on traps or a hard set.",
		"Choose natural runs with --where or --set.")
	ThresholdCalibrated = judging.define("threshold_calibrated", Warning,
		"The calibrated threshold is used, not the declared one.",
		"Use calibrate --forget to go back to the declared one.")
	ThresholdDropped = judging.define("threshold_dropped", Warning,
		"The calibrated threshold belongs to the judge as it was before a change.",
		"Calibrate again.")
)

// About which runs were counted, and what the figures can bear.
var (
	SetNotApplied = measuring.define("set_not_applied", Warning,
		"Weights or selectors apply only with their set.",
		"Add the --set that the message names.")
	WeightsDiffer = measuring.define("weights_differ", Warning,
		"A run was imported with several inclusion probabilities. The latest counts.",
		"Choose one import's with --set.")
	FreshTrialsLeftOut = measuring.define("fresh_trials_left_out", Warning,
		"Later trials on a hard set's runs count only with that set.",
		"Add its --set to see them.")
	SelectingTrials = measuring.define("selecting_trials", Warning,
		"A judge is scored on the very trials that selected the hard set.",
		"Get other trials with judge --fresh.")
	BalancedWithheld = measuring.define("balanced_withheld", Warning,
		"A judge answered too little of the hard set for a balanced score.",
		"Judge the rest of the set.")
	ThinGroup = measuring.define("thin_group", Warning,
		"A judge answered few of one selector's runs.",
		"Judge the rest of the set.")
	WholePopulation = measuring.define("whole_population", Warning,
		"The sample holds every run.",
		"Ask for fewer, or use no sample.")
	UnlabelledLeftOut = measuring.define("unlabelled_left_out", Warning,
		"A sample balanced over the label leaves out runs with none.",
		"Label them, or balance over another column.")
	OneJudge = measuring.define("one_judge", Warning,
		"There is no second judge to compare with.",
		"Judge the runs with another.")
	NoCommonRuns = measuring.define("no_common_runs", Warning,
		"Two judges answered no labelled run in common.",
		"Judge the same runs with both.")
	Dialogues = measuring.define("dialogues", Warning,
		"In a dialogue the user may repeat a hidden claim.",
		"Expect the effect of hiding it to be understated.")
	ModelClaims = measuring.define("model_claims", Warning,
		"A model took the claims from the final messages.",
		"Read some of them.")
	ReadQuestions = measuring.define("read_questions", Warning,
		"A paraphrase of the expected answer counts as a false success.",
		"Read those runs before believing them.")
	SetAside = measuring.define("set_aside", Warning,
		"Runs that an audit set aside are left out of the correction.",
		"Expect the correction to be too small.")
	FewUnlabelled = measuring.define("few_unlabelled", Warning,
		"There are fewer unlabelled runs than labelled ones.",
		"Take the interval as one for runs like them, not for these very runs.")
	LabelsNotRandom = measuring.define("labels_not_random", Warning,
		"The labelled runs do not look like a random sample.",
		"Use --method rogan-gladen.")
	EstimateClipped = measuring.define("estimate_clipped", Warning,
		"The corrected pass rate fell outside 0 to 100%.",
		"Go by the interval.")
	FailedShareUnknown = measuring.define("failed_share_unknown", Warning,
		"The share of failed runs in an export cannot be estimated.",
		"Label more of the judged runs.")
)

// About what was chosen on the calibration tasks.
var (
	Untested = fitting.define("untested", Warning,
		"The test tasks lack scored failed or successful runs.",
		"Judge more of the test tasks.")
	TestExceedsTarget = fitting.define("test_exceeds_target", Warning,
		"The FPR on the test tasks is clearly above the target.",
		"Do not rely on the threshold: the two halves may differ.")
	UselessThreshold = fitting.define("useless_threshold", Warning,
		"At this threshold the judge does not tell successful runs from failed ones.",
		"Use a looser target or another judge.")
	ThresholdKept = fitting.define("threshold_kept", Warning,
		"No new threshold was found, so the stored one stays.",
		"Remove it with calibrate --forget if it no longer serves.")
	SetAsideInBound = fitting.define("set_aside_in_bound", Warning,
		"The bound counts failed runs that an audit set aside, and the rates do not.",
		"Rule on those runs.")
	TrapsInBound = fitting.define("traps_in_bound", Warning,
		"The bound holds for a mix of traps and natural runs.",
		"Choose one source with --where.")
	HardSet = fitting.define("hard_set", Warning,
		"The bound holds only for runs as hard as these.",
		"Use a sample for a population's rate.")
	CalibrationLeftOut = fitting.define("calibration_left_out", Warning,
		"A member was fitted on the calibration tasks, so the panel's figures leave those out.",
		"Expect fewer runs than the other members have.")
	EvenPanel = fitting.define("even_panel", Warning,
		"A run that splits the panel evenly fails.",
		"Use an odd number of judges.")
	MissingVotes = fitting.define("missing_votes", Warning,
		"Runs lack a member's vote, and are left out of the panel's rates.",
		"Judge them with every member.")
	UselessPanel = fitting.define("useless_panel", Warning,
		"The panel passes successful runs no more often than failed ones.",
		"Use a looser target or other judges.")
	PanelChanged = fitting.define("panel_changed", Warning,
		"A member or its threshold has changed since the panel was saved.",
		"Run panel again.")
	PanelHidden = fitting.define("panel_hidden", Warning,
		"A judge has the name of a stored panel, and hides it.",
		"Save the panel under another name.")
)

// About hard sets and their labels.
var (
	SetFrozen = auditing.define("set_frozen", Warning,
		"The labels and verdicts would now give other candidates than the set has.",
		"Store those with hardset --name NEW.")
	UnauditedCandidates = auditing.define("unaudited_candidates", Warning,
		"The figures are of all the candidates, whatever the audit made of them.",
		"Use the audited set: many an apparent judge error is a wrong label.")
	AuditUnfinished = auditing.define("audit_unfinished", Warning,
		"Candidates wait for reviews or a ruling, and are not in the set.",
		"Finish them with audit run and audit queue.")
	BeforeAudit = auditing.define("before_audit", Warning,
		"The figures rest on the labels from before any audit.",
		"Leave out --before-audit for today's labels.")
	UnruledDefects = auditing.define("unruled_defects", Warning,
		"Every reviewer found a label wrong, and it counts until a person rules.",
		"Rule on them: see audit queue.")
	FewReviewerFamilies = auditing.define("few_reviewer_families", Warning,
		"Fewer than three model families reviewed these labels.",
		"Add reviewers from other families.")
	ReviewerIsJudge = auditing.define("reviewer_is_judge", Warning,
		"A reviewer is also a scored judge, which it may favour.",
		"Review with other models.")
	PassedOver = auditing.define("passed_over", Warning,
		"A file given to an audit's import holds no outcomes.",
		"Bring runs and verdicts in with overrule import.")
	TakenAsKept = auditing.define("taken_as_kept", Warning,
		"A list with no outcomes is taken as the runs that were kept.",
		"Add an outcome column if some were not.")
	OneSided = auditing.define("one_sided", Warning,
		"A release's public runs all have one label.",
		"Release both failed and successful runs.")
	SharedFiles = auditing.define("shared_files", Warning,
		"A file may be in both the public and the private part.",
		"Leave out --allow-shared-files to keep them apart.")
	NotAudited = auditing.define("not_audited", Warning,
		"Released runs have no audit on record.",
		"Audit them, or import their audit.")
)

// Why a row of the history cannot be set against those above it.
var (
	PassRuleBreak = history.define("pass_rule", Warning,
		"The pass rule changed.",
		"Compare only rows under one rule.")
	TasksBreak = history.define("tasks", Warning,
		"The tasks changed.",
		"Compare only rows with the same tasks.")
	ReaderBreak = history.define("reader", Warning,
		"The reader of claims changed.",
		"Compare only claims that one reader read.")
	JudgeBreak = history.define("judge", Warning,
		"A judge's settings or threshold changed.",
		"Take its figures as those of another judge.")
)
