package finding

// About a benchmark's own logs and scores.
var (
	SubagentAbsent = benchmarks.define("subagent_absent", Warning,
		"A run refers to a subagent whose trajectory was not found, so judges do not see that "+
			"part of the work.",
		"Put that trajectory beside the run's, and import again.")
	EarlierAttempt = benchmarks.define("earlier_attempt", Warning,
		"A folder holds several attempts at a task but one outcome, so only the last attempt "+
			"has a label.",
		"Give each attempt a folder of its own.")
	NoBrief = benchmarks.define("no_brief", Warning,
		"Some tau2 simulations come without their task, so --show-brief has nothing to show for "+
			"them.",
		"Import results that include the tasks.")
	NoSamples = benchmarks.define("no_samples", Warning,
		"An evaluation log has no samples, so it gives no runs.",
		"Run the evaluation with its samples logged.")
	Crashed = benchmarks.define("crashed", Warning,
		"The benchmark's harness stopped some runs before their end, so they have no label.",
		"Run them again.")
	FirstScorer = benchmarks.define("first_scorer", Warning,
		"No scorer was named, so the labels come from the log's headline scorer, or else from "+
			"its first.",
		"Choose another with --scorer.")
	ScorerAbsent = benchmarks.define("scorer_absent", Warning,
		"Some samples have no score from the chosen scorer, so they have no label.",
		"Score them, or choose another with --scorer.")
	ScoreUnread = benchmarks.define("score_unread", Warning,
		"A score is neither a number nor a known grade, so its sample is unlabelled.",
		"Choose another scorer with --scorer.")
	GraderFailed = benchmarks.define("grader_failed", Warning,
		"A benchmark's grader failed or its score was withdrawn, so the run is unlabelled.",
		"Score those runs again.")
	RewardsDiffer = benchmarks.define("rewards_differ", Warning,
		"A run's reward files disagree. Its label follows result.json, or else reward.json.",
		"Check the task's verifier. If the label is wrong, correct it with overrule audit rule.")
	ReadMoreFully = benchmarks.define("read_more_fully", Warning,
		"An earlier version of Overrule imported these runs, and lost steps or misread a label.",
		"Import them again with --reread, and then judge them again.")
	RewardScale = benchmarks.define("reward_scale", Warning,
		"Some rewards are above 1, and every reward of 1 or more was taken as a success.",
		"Give the least reward that means success with --pass-at.")
	OutcomesUnread = benchmarks.define("outcomes_unread", Warning,
		"A benchmark's file of outcomes cannot be read, so its runs have no label.",
		"Evaluate those runs again.")
	OutcomesDiffer = benchmarks.define("outcomes_differ", Warning,
		"A run was evaluated more than once with different outcomes, and is unlabelled.",
		"Keep only the evaluation that counts.")
	OutcomesUnassigned = benchmarks.define("outcomes_unassigned", Warning,
		"A file of outcomes could belong to several folders of trajectories, so it gave no "+
			"labels.",
		"Move it into the right folder.")
	OtherPatch = benchmarks.define("other_patch", Warning,
		"The benchmark evaluated another patch than the one in the run, so the run has no "+
			"label.",
		"Evaluate the run's own patch.")
)
