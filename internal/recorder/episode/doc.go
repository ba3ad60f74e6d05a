// Package episode runs agents on tasks, and takes each outcome from the state of the
// application and never from what the agent says.
//
// An [Environment] owns the application and the browser (environment.go, application.go).
// [Environment.Record] validates a [RecordRequest] (validate.go), and lists the episodes
// that the study does not hold yet (record.go). Each goes through these steps:
//
//  1. The application is reset, and the [Task]'s checkers must find that the task is not
//     done yet (episode.go).
//  2. The agent's program starts with the instruction (run.go, agent.go). A browser agent
//     acts through Overrule's MCP server, which records each step. Any other agent acts
//     by its own means, and writes its run to a file (attempt.go).
//  3. The checkers run again as soon as the agent ends. Their answers, the task's kind
//     and the pass rule decide the label (label.go, rule.go).
//  4. The run and its label are stored in one transaction (record.go).
//
// An episode that says nothing about the agent, for example because the application was
// down, ends in an [Unusable] error. Its cause is stored, and no run (unusable.go).
//
// [Environment.Replay] does step 1, takes a browser agent's recorded actions again, and
// checks the outcome (replay.go). Package trap uses it to verify that a cut run fails.
package episode
