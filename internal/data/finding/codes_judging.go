package finding

// About judges and their calls.
var (
	JudgeChanged = judging.define("judge_changed", Warning,
		"A judge's declaration has changed, so it is another judge.",
		"Judge again to measure it. The earlier verdicts are kept as NAME@previous.")
	SameJudge = judging.define("same_judge", Warning,
		"Two judges are declared alike, and share their verdicts.",
		"Use --trials to repeat a judge.")
	FunctionLeftOut = judging.define("function_left_out", Warning,
		"A judge that is a Python function was not run, since the command line cannot call it.",
		"Give the function to Study.judge or Study.probe in Python.")
	UnknownPlaceholder = judging.define("unknown_placeholder", Warning,
		"A prompt has an unknown placeholder, which is sent as it stands.",
		"Check its spelling.")
	NothingRecorded = judging.define("nothing_recorded", Warning,
		"Runs have no instruction or steps, so nothing can judge or review them.",
		"Import the runs themselves.")
	Uncollected = judging.define("uncollected", Warning,
		"Workers were handed trials whose verdicts have not been collected.",
		"Judge with the same --temporal and --bucket to collect them.")
	CostUnknown = judging.define("cost_unknown", Warning,
		"Requests timed out or broke off, so what they cost is not known.",
		"The provider's bill has the sum. If they timed out, raise the judge's timeout.")
	CacheUnpriced = judging.define("cache_unpriced", Warning,
		"Input was read from the prompt cache, and is priced as other input.",
		"Add cached_input to the judge's price. Stored costs do not change.")
	ServedByChanged = judging.define("served_by_changed", Warning,
		"A judge's responses name more than one model or host, and their verdicts are pooled.",
		"They may judge differently. Name a dated model, or pin the host on a router, "+
			"and judge again.")
	NoFinalMessage = judging.define("no_final_message", Warning,
		"Runs have no final message for the reader of claims.",
		"Give their claims in a table.")
	UnreadableClaims = judging.define("unreadable_claims", Warning,
		"The reader of claims gave no usable answer.",
		"Try another model as the reader.")
)
