// Package audit finds out whether the labels that judges disagree with are right.
//
//  1. [Mine] stores the runs that a screening judge gets wrong as a hard set.
//     They are its candidates (mine.go).
//  2. [Board.Review] asks reviewers of three model families whether each
//     candidate's label is right (review.go). They see the run, the label and the
//     checker's output, and no verdict or other vote (packet.go).
//  3. The votes become an outcome (settle.go). If they are unanimous, the run is
//     kept, a defect or disputed. Otherwise it is split.
//  4. [Queue] lists the runs that a person should look at, such as split votes and
//     defects (queue.go).
//  5. [Rule] records the person's ruling, which outranks every review (rule.go).
//     [RuleAll] does so for a filled-in sheet (sheet.go).
//  6. [Classifier.Classify] has a model say why each judge missed a run that was
//     kept (classifier.go), and [Mechanisms] sums that up (mechanisms.go).
//
// [ReadExternal] and [External.Import] stand in for steps 1 to 5 where the audit was
// done elsewhere. [HardSet] shows how far a set has come.
//
// Nothing is overwritten: reviews, outcomes and labels are appended, and repeating a
// step adds nothing. Paid calls go through package runner (calls.go). The results are
// plain values in package result.
package audit
