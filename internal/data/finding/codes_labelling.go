package finding

// About samples that are labelled with overrule label.
var (
	LabellingUnfinished = labelling.define("labelling_unfinished", Warning,
		"Only a part of the sample has been labelled. The confidence intervals still hold, "+
			"unless you stopped because of what the figures showed.",
		"Go on with overrule label, and look at the figures when it is finished.")
	LabelsSkipped = labelling.define("labels_skipped", Warning,
		"Some runs of the sample were skipped in labelling, so the labelled ones may not be a "+
			"random sample.",
		"Label them too, with \"cannot tell\" where you cannot.")
	StratumUnlabelled = labelling.define("stratum_unlabelled", Warning,
		"One group of the sample (a stratum) has no labelled run yet, so the rates leave that "+
			"group out.",
		"Go on with overrule label.")
	SampleEnlarged = labelling.define("sample_enlarged", Warning,
		"The sample was enlarged after its figures were shown. Enlarging until a figure looks "+
			"good makes its interval too narrow.",
		"Choose the final size once.")
	Relabelling = labelling.define("relabelling", Warning,
		"The sample includes runs that already have a label, which the new labels will replace.",
		"Leave out --relabel, or narrow the runs with --where, to keep those labels.")
	LabelledLeftOut = labelling.define("labelled_left_out", Warning,
		"The sample was drawn only from runs that had no label, so its rates describe those "+
			"runs and not all runs.",
		"Draw from all runs with overrule label --relabel --name NEW.")
	RuledNotSampled = labelling.define("ruled_not_sampled", Warning,
		"A tenth or more of the labels come from the review queue, which picks runs on which "+
			"judges disagree. These rates may be far from those of all runs.",
		"Draw a sample from all runs with overrule label --relabel, and score it with --set.")
	LabellersDiffer = labelling.define("labellers_differ", Warning,
		"Labellers disagree about a run, so it has no label until someone decides.",
		"Decide under Review in overrule view, or with overrule audit queue.")
	AnswersChanged = labelling.define("answers_changed", Warning,
		"An imported sheet of labels changes answers that the same labeller gave earlier.",
		"If the sheet is out of date, import the newer one again.")
)
