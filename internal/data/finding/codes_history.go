package finding

// Why a row of the history cannot be set against those above it.
var (
	PassRuleBreak = history.define("pass_rule", Warning,
		"The rule for what counts as a success changed between two rows of the history.",
		"Compare only rows under one rule.")
	TasksBreak = history.define("tasks", Warning,
		"The set of tasks changed between two rows of the history.",
		"Compare only rows with the same tasks.")
	ReaderBreak = history.define("reader", Warning,
		"The model or program that reads agents' claims of success changed between two rows.",
		"Compare claims only between rows with the same reader.")
	JudgeBreak = history.define("judge", Warning,
		"A judge's settings or threshold changed between two rows.",
		"Take its figures as those of another judge.")
)
