package finding

// About reading a judge's errors.
var (
	TunedOnThese = fitting.define("tuned_on_these", Warning,
		"The judge was tuned on the runs whose errors are listed, "+
			"so it errs less there than elsewhere.",
		"Take its rates from overrule score, which leaves those runs out.")
	CopiesVerdict = fitting.define("copies_verdict", Warning,
		"A column follows the judge's verdict exactly, "+
			"so it was taken for a copy and not tried as a pattern.",
		"If it was known before the judge was asked, it explains the errors: see score --by COLUMN.")
	TestTasksRead = fitting.define("test_tasks_read", Warning,
		"Errors on the test tasks were read, so a change that they inspire is no longer tested there.",
		"Tune on the calibration tasks alone, or test the change on new tasks.")
)
