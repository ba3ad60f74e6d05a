package finding

// About traces and agents' transcripts on their way into a study.
var (
	EmptyTraces = importing.define("empty_traces", Warning,
		"Traces hold nothing that an agent said or did, and are left out.",
		"If they should, have the tracing library record the content of messages.")
	AttributesDropped = importing.define("attributes_dropped", Warning,
		"The tracing library dropped attributes or events of some spans, so messages may be "+
			"missing.",
		"Raise OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT and OTEL_SPAN_EVENT_COUNT_LIMIT, and record again.")
	ScoresNotLabels = importing.define("scores_not_labels", Warning,
		"The traces have scores, which were stored as judges' verdicts and not as ground truth.",
		"If one is the ground truth, name it with --scorer.")
	LabelIsAJudge = importing.define("label_is_a_judge", Warning,
		"The score that is now the label was stored as a judge's verdicts by an earlier import, "+
			"so that judge will look perfect.",
		"Leave that judge out with --judges, or remove the batch and import it again.")
	ScoresOfSteps = importing.define("scores_of_steps", Warning,
		"Several steps of a trace have different scores under one name, so that score gives the "+
			"trace no verdict.",
		"Give the score to the trace, or to one observation.")
	UnknownObservations = importing.define("unknown_observations", Warning,
		"Some observations in a Langfuse trace have an unknown type, and are read as plain "+
			"spans.",
		"If they are steps of the agent, give them the type GENERATION or TOOL.")
	PartialTraces = importing.define("partial_traces", Warning,
		"Some traces hold only one model call that ends by calling a tool, so each may be just "+
			"a part of a run.",
		"Start a span around each run of the agent, so that its calls share a trace.")
	BranchLeftOut = importing.define("branch_left_out", Warning,
		"The user rewound a session to an earlier message, and the abandoned branch is left "+
			"out.",
		"Check that its tool calls changed nothing that the outcome depends on.")
)
