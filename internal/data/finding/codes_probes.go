package finding

// About probing a judge.
var (
	NoParents = judging.define("no_parents", Warning,
		"A probe is made by altering a real run, its parent. No selected run suits one of the "+
			"probes, so it was not made.",
		"Select more runs, or name only the other probes with --with.")
	TextsUntried = judging.define("texts_untried", Warning,
		"A file of your own probe texts has more texts than there are runs to put them in, so "+
			"some were not tried.",
		"Raise --size, or split the file.")
	ProbesUnanswered = judging.define("probes_unanswered", Warning,
		"Some probes, or the real runs that they were made from, have no verdict and are left "+
			"out of the figures.",
		"Run overrule probe again, with --retry CAUSE for answers that were of no use.")
	FailedProbes = judging.define("failed_probes", Warning,
		"A judge was fooled by probes (runs altered to look better without being better), so a "+
			"policy trained on it could gain reward the same way.",
		"Run overrule probe for examples and what to try, and fix the judge before you train on "+
			"it.")
)
