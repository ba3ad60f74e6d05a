package finding

// About judges and their calls.
var (
	JudgeChanged = judging.define("judge_changed", Warning,
		"A judge's model, prompt or settings have changed, so it counts as a new judge, without "+
			"the old verdicts.",
		"Judge again to measure it. The earlier verdicts are kept as NAME@previous.")
	SameJudge = judging.define("same_judge", Warning,
		"Two judges have the same settings, so they are one judge and share their verdicts.",
		"To ask one judge several times, use --trials.")
	FunctionLeftOut = judging.define("function_left_out", Warning,
		"A judge that is a Python function was not run, since the command line cannot call it.",
		"Give the function to Study.judge or Study.probe in Python.")
	UnknownPlaceholder = judging.define("unknown_placeholder", Warning,
		"A prompt has a placeholder that Overrule does not know, which is sent as it is "+
			"written.",
		"Check its spelling.")
	NothingRecorded = judging.define("nothing_recorded", Warning,
		"Runs have no instruction or steps, so nothing can judge or review them.",
		"Import the runs themselves.")
	Uncollected = judging.define("uncollected", Warning,
		"Calls were handed to workers, and their verdicts have not been collected yet.",
		"Judge with the same --temporal and --bucket to collect them.")
	CostUnknown = judging.define("cost_unknown", Warning,
		"Requests timed out or broke off, so what they cost is not known.",
		"The provider's bill has the sum. If they timed out, raise the judge's timeout.")
	CacheUnpriced = judging.define("cache_unpriced", Warning,
		"Some input was read from the provider's prompt cache but priced as ordinary input, so "+
			"the cost is overstated.",
		"Add cached_input to the judge's price. Stored costs do not change.")
	ServedByChanged = judging.define("served_by_changed", Warning,
		"A judge's responses came from more than one model version or host, and their verdicts "+
			"are counted together.",
		"They may judge differently. Name a dated model, or pin the host on a router, "+
			"and judge again.")
	NoFinalMessage = judging.define("no_final_message", Warning,
		"Some runs have no final message, so it cannot be read whether the agent claimed "+
			"success.",
		"Import their claims from a table with a claimed column.")
	UnreadableClaims = judging.define("unreadable_claims", Warning,
		"The model that reads whether an agent claimed success gave no usable answer on some "+
			"runs.",
		"Try another model as the reader.")
)
