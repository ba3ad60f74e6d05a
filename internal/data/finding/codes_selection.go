package finding

// About the runs of a task, taken as a group to pick from.
var (
	PartialGroups = measuring.define("partial_groups", Warning,
		"Best-of-n could not use every run of its tasks, and sampling weights cannot make up "+
			"for that.",
		"Label and judge every run of a task, and sample whole tasks.")
	MixedGroups = measuring.define("mixed_groups", Warning,
		"Best-of-n picks among runs of different agents, models, batches or training steps, not "+
			"among one policy's rollouts.",
		"Add --by or --where with the column that tells them apart.")
	SmallGroups = measuring.define("small_groups", Warning,
		"No task has as many judged runs as --best-of asks for.",
		"Judge more runs of each task, or give a smaller number.")
)
