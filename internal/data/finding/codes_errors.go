package finding

// About reading a judge's errors.
var (
	TunedOnThese = fitting.define("tuned_on_these", Warning,
		"The judge was tuned on the runs whose errors are listed, "+
			"so it errs less there than elsewhere.",
		"Take its rates from overrule score, which leaves those runs out.")
	CopiesVerdict = fitting.define("copies_verdict", Warning,
		"A column matches the judge's verdict on every run, so it was taken for a copy of the "+
			"verdict and not tried as an explanation of its errors.",
		"If the column was known before the judge was asked, it does explain the errors: see "+
			"overrule score --by COLUMN.")
	TestTasksRead = fitting.define("test_tasks_read", Warning,
		"Errors on the held-out test tasks were shown. Those tasks are no longer a fair test of "+
			"a change that you base on them.",
		"Read errors on the calibration tasks alone, or test the change on new tasks.")
)
