package finding

// About a table of verdicts or labels.
var (
	Unrecognised = reading.define("unrecognised", Warning,
		"A column holds words that are neither a pass nor a fail. They count as missing.",
		"Replace them with true and false.")
	ColumnNotRead = reading.define("column_not_read", Warning,
		"A column was not read, since it does not fit the table's layout. For example, its "+
			"value differs between the rows of one run.",
		"Rename or drop it, as the message says.")
	DuplicateRows = reading.define("duplicate_rows", Warning,
		"Some rows repeat a verdict for the same run and trial, and are counted once.",
		"Check that no file was given twice.")
	RepeatedRuns = reading.define("repeated_runs", Warning,
		"The same run appears more than once. A repeated verdict counts as a further trial of "+
			"the judge on that run.",
		"If they are repeated trials, name their column with --col trial=COLUMN. If they are "+
			"different runs, name the columns that tell them apart with --col run=A+B.")
	PartialKey = reading.define("partial_key", Warning,
		"A run id appears both with and without a batch, agent or task, and counts as two runs.",
		"Fill in the empty cells.")
	SeveralIdentities = reading.define("several_identities", Warning,
		"A table has several versions (identities) of a judge under one name, which are "+
			"reported separately.",
		"Choose one with --judges NAME@IDENTITY.")
	ProbabilityMissing = reading.define("probability_missing", Warning,
		"Some runs of a weighted sample have no inclusion_probability, so they were given a "+
			"weight of 1.",
		"Fill it in for every sampled run.")
	LabelsUnmatched = reading.define("labels_unmatched", Warning,
		"The file of labels names runs that the table lacks.",
		"Check that both files spell the run ids alike.")
	LabelsReplaced = reading.define("labels_replaced", Warning,
		"The file of labels disagrees with the table's own labels. The file's are used.",
		"Check which of the two is right.")
	NoClaims = reading.define("no_claims", Warning,
		"The table has no column that says whether the agent claimed success.",
		"Name it with --col claimed=COLUMN.")
	SimilarValues = reading.define("similar_values", Warning,
		"Two values of a column look alike, but are counted as different values.",
		"Make them the same if they mean the same.")
	ScoreScale = reading.define("score_scale", Warning,
		"Some scores lie outside 0 to 1, but the default threshold of 0.5 was used, which may "+
			"not suit them.",
		"Give the judge a threshold on its own scale, with --threshold NAME=SCORE.")
	RangeMiddle = reading.define("range_middle", Warning,
		"A judge has no threshold, and the default of 0.5 does not suit its range of scores, so "+
			"the middle of the range is used.",
		"Declare a threshold in overrule.yaml, or choose one with overrule calibrate.")
	WeightNotApplied = reading.define("weight_not_applied", Warning,
		"A column looks like sampling weights, but the rates were computed without it.",
		"To apply them, add a column inclusion_probability, which is 1 divided by the run's "+
			"weight.")
	LengthNotRead = reading.define("length_not_read", Warning,
		"The column of run lengths holds values that are not numbers of 0 or more.",
		"Name a column of token or character counts with --col length=COLUMN.")
	PassMarkBeyondGrades = reading.define("pass_mark_beyond_grades", Warning,
		"The grade needed to pass lies above or below every grade, so all runs got the same "+
			"label.",
		"Give --pass-at on the grades' own scale.")
	ThresholdUnused = reading.define("threshold_unused", Warning,
		"A --threshold has no effect: its judge is not selected, or is used only inside a saved "+
			"panel.",
		"Add that judge to --judges, or leave out its --threshold.")
	NoRunID = reading.define("no_run_id", Warning,
		"An imported table has no run ids, so each row is a new run.",
		"Name the id with --col run=COLUMN.")
	UnmatchedRows = reading.define("unmatched_rows", Warning,
		"Some imported rows match no run in the study. Any labels or verdicts in them were "+
			"stored as new runs with no trajectory.",
		"Check the ids, or import the runs too.")
	ColumnKept = reading.define("column_kept", Warning,
		"An imported column has other values than the runs were stored with. The stored values "+
			"are kept.",
		"To keep both, import under another --batch.")
	LabelsChanged = reading.define("labels_changed", Warning,
		"An import changed the labels of some runs. The earlier labels are kept on record.",
		"Check that the new labels are the right ones.")
	VerdictsChanged = reading.define("verdicts_changed", Warning,
		"Imported verdicts replace those stored for the same run and trial.",
		"To add further trials, give a trial column.")
	NewIdentity = reading.define("new_identity", Warning,
		"An imported judge is another version than the study's judge of that name, and takes "+
			"over the name.",
		"To measure the earlier one, use --judges NAME@previous.")
)
