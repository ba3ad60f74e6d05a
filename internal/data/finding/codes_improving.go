package finding

// About tuning a prompt, and a judge whose prompt was tuned.
var (
	TestTasksHalved = fitting.define("test_tasks_halved", Warning,
		"A judge's prompt was tuned on the calibration tasks, so those cannot be used again. "+
			"The test tasks were split in two instead: one half to calibrate on, one to test "+
			"on.",
		"Expect the figures to rest on half as many runs. Label more tasks, or leave the tuned "+
			"judge out with --judges.")
	TunedAgain = fitting.define("tuned_again", Warning,
		"The judge's prompt has been tuned already, so overrule improve starts a new search "+
			"from the tuned prompt.",
		"Expect new paid calls, and one more use of the held-out test tasks. The report has the "+
			"earlier result.")
	InstructionShared = fitting.define("instruction_shared", Warning,
		"Runs with different task ids, or with none, have the same instruction. Some were left "+
			"out, so that no prompt is tested on an instruction that it was tuned on.",
		"Give the runs of one task the same task_id. Other commands go by the id alone.")
	GainUndetectable = fitting.define("gain_undetectable", Warning,
		"Too few test tasks have a failed run for improve to be likely to confirm even a perfect prompt.",
		"Label more tasks before you pay for the search.")
)
