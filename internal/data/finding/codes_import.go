package finding

// About runs on their way into a study.
var (
	BrokenEvidence = importing.define("broken_evidence", Warning,
		"A part of a run, such as a screenshot, is lost or unreadable, so the run is not shown "+
			"to any judge.",
		"Import the whole run under a new --batch.")
	NothingToJudge = importing.define("nothing_to_judge", Warning,
		"Some runs have a label but no trajectory, so there is nothing to show a judge.",
		"Import the trajectories to judge them.")
	LogCut = importing.define("log_cut", Warning,
		"A log file ends early, so only the part before that point was read.",
		"Check that it was copied whole.")
	LinksLeftOut = importing.define("links_left_out", Warning,
		"A run's files include symbolic links or special files, which are not imported.",
		"Replace them with plain files if a judge needs them.")
	ParentAbsent = importing.define("parent_absent", Warning,
		"Some runs say that they were derived from another run, their parent, which is not in "+
			"the study.",
		"Import the parents first.")
	StepKeyDropped = importing.define("step_key_dropped", Warning,
		"A field of a step or a message was dropped, since it might tell a judge the true "+
			"outcome.",
		"Rename the field if a judge should see it.")
	KeptAsWritten = importing.define("kept_as_written", Warning,
		"A part of a step or a message was not understood, so judges see it as it was written.",
		"Check with overrule import --dry-run that it does not reveal the true outcome.")
	RunsReadAsTable = importing.define("runs_read_as_table", Warning,
		"A file that holds messages was read only as a table of labels or verdicts, so its "+
			"trajectories were not imported.",
		"Run the command in the message to import its runs as well.")
	ReplyLeftOut = importing.define("reply_left_out", Warning,
		"A conversation ends with the user's message. The agent's reply seems to be in another "+
			"field, which judges do not see.",
		"If that field is the agent's reply, import again with the --col that the message "+
			"gives.")
	RunsUnderOtherIDs = importing.define("runs_under_other_ids", Warning,
		"The study has these runs already under other ids, so each now counts twice.",
		"Take the batch out with overrule remove --batch NAME, and import the file once.")
	HelpersLeftOut = importing.define("helpers_left_out", Warning,
		"Traces of a grader or a simulated user were left out, since they are not the agent's "+
			"runs.",
		"Nothing is needed.")
	AgentLogAbsent = importing.define("agent_log_absent", Warning,
		"The agent's actions are not in the terminal recording and its own log is missing, so "+
			"judges cannot see what it did.",
		"Import those runs with their agent-logs folders, or leave them out when you measure a "+
			"judge.")
	ShapedReward = importing.define("shaped_reward", Warning,
		"Some rewards lie between 0 and 1, and every reward below 1 was taken as a failure.",
		"Give the least reward that means success with --pass-at, or name one reward function "+
			"with --scorer.")
	VerdictsInRuns = importing.define("verdicts_in_runs", Warning,
		"A file of runs also holds a judge's verdicts, which were kept as a plain column and "+
			"will not be scored.",
		"To score them, import the file again with --from table.")
	NoReset = importing.define("no_reset", Warning,
		"The application is not reset between runs, so each starts from what the last one left.",
		"Set environment.reset in overrule.yaml.")
	AgentCrashed = importing.define("agent_crashed", Warning,
		"The agent's program failed after it had acted. Its run is kept.",
		"Read the error in the message.")
	CheckerBroke = importing.define("checker_broke", Warning,
		"The check of the outcome could not be carried out, so the run has no label.",
		"Fix the checker, and record under a new --batch.")
	TrapsWithoutFiles = importing.define("traps_without_files", Warning,
		"Traps (runs cut short on purpose) do not have the files that the whole run left "+
			"behind.",
		"Do not measure a judge that looks for files on these traps.")
	SeedKept = importing.define("seed_kept", Warning,
		"--seed does not change which tasks are for calibration and which for test: a study "+
			"keeps the seed that it was made with.",
		"For another split, make a new study with another seed, or give a table a split column.")
)
