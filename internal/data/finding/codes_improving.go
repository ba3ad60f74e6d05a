package finding

// About tuning a prompt, and a judge whose prompt was tuned.
var (
	TestTasksHalved = fitting.define("test_tasks_halved", Warning,
		"A prompt was tuned on the calibration tasks, so the test tasks were halved to take the "+
			"place of both halves.",
		"Expect half the runs. Label more tasks, or leave the tuned judge out with --judges.")
	TunedAgain = fitting.define("tuned_again", Warning,
		"The judge's prompt was tuned already, so improve starts a new search from it, and does not repeat the finished one.",
		"Expect it to be paid for, and to use the test tasks once more. The report has the earlier result.")
	InstructionShared = fitting.define("instruction_shared", Warning,
		"Runs with different task ids, or with none, have the same instruction, so improve left some out to keep train, dev and test apart.",
		"Give the runs of one task the same task_id. Other commands go by that alone.")
	GainUndetectable = fitting.define("gain_undetectable", Warning,
		"Too few test tasks have a failed run for improve to be likely to confirm even a perfect prompt.",
		"Label more tasks before you pay for the search.")
)
