package finding

// About the criteria of a rubric.
var (
	CriterionUnlabelled = measuring.define("criterion_unlabelled", Warning,
		"A judge answers a criterion of its rubric for which no run has a label.",
		"Add it to the runs' gt_criteria, under the name that the judge gives it.")
	CriterionUnanswered = measuring.define("criterion_unanswered", Warning,
		"Runs have labels for a criterion that no judge answers.",
		"Check its spelling, or add it to the judge's criteria.")
	CriterionMissing = measuring.define("criterion_missing", Warning,
		"A judge has no answer to a criterion on some of the runs that have a label for it.",
		"Get the answers with overrule judge --retry CAUSE. Until then, go by what the "+
			"criterion's false pass rate would be if they were all wrong. In a table, look for "+
			"cells that hold no JSON object.")
	CriterionUnrecognised = measuring.define("criterion_unrecognised", Warning,
		"A criterion's label or answer is a value that means neither met nor not met, so it "+
			"counts as missing.",
		"Replace it with true or false.")
	CriteriaNotScored = measuring.define("criteria_not_scored", Warning,
		"The report leaves out the rubric's criteria, since their labels or answers cannot be "+
			"used.",
		"Fix what the message names. overrule score --criteria stops with the same message.")
)
