// Package workspace says what a study means. Package study stores records; this package
// decides which of them count, and is the one way in for the commands, the viewer and the
// reward server. Each thing that a user can do is a method of [Workspace], which takes
// plain values and returns a result. Nothing here formats a result for people.
//
// # From a source to a table
//
// A [Source] names some files, or else the study. Either becomes a [table.Table], on which
// package measure computes every figure. A study's table is made in these steps, of which
// the first six share one transaction:
//
//  1. The study gives a raw table: every run, and the verdicts as the judges gave them.
//  2. Package sets drops the trials that do not count in the chosen set.
//  3. Scores are decided at each judge's threshold: the calibrated one, or else the one in
//     overrule.yaml. The runs that a judge was fitted on are marked (settings.go).
//  4. Each stored panel is added as one more judge.
//  5. Package sets limits the table to the set's runs, and gives them their weights.
//  6. Package audit adds warnings about the audit behind those runs.
//  7. The rest of the selection applies: conditions, the split and the judges.
//  8. Thresholds that the user gave for this one reading apply last (source.go).
//
// A file has no sets, panels or audits, so only the last two steps apply to it.
//
// # From a table to a result
//
// A [Measurement] adds what to count, and is held to the study's plan if there is one.
// [Workspace.Score], [Workspace.Check], [Workspace.Compare] and [Workspace.Summarise] take one.
//
// [Workspace.Calibrate], [Workspace.SearchPanels] and [Workspace.Improve] choose something by
// looking at labels. They store their choice with a [study.Fit], the tasks that it was made on.
// Step 3 reads those, and [measure.Runs.Unseen] then leaves them out of the judge's figures.
//
// [Workspace.Judge], [Workspace.Review], [Workspace.Mechanisms] and [Workspace.ReadClaims]
// make paid calls, all through package runner. They report to the [Observer] as they go.
//
// [Workspace.Deploy] opens a measured judge or panel for package reward.
package workspace
