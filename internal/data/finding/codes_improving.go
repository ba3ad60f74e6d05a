package finding

// About a judge whose prompt was tuned.
var TestTasksHalved = fitting.define("test_tasks_halved", Warning,
	"A prompt was tuned on the calibration tasks, so the test tasks were halved to take the "+
		"place of both halves.",
	"Expect half the runs. Label more tasks, or leave the tuned judge out with --judges.")
