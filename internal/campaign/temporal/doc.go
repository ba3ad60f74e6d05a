// Package temporal runs a campaign's jobs on workers, with a Temporal server to
// deliver them. The server sees tickets, hashes and prices; all else is in the bucket.
//
//  1. A worker polls one task queue for each of its judges' identities, and a common
//     one (worker.go). It polls only while it has room for a job (slots.go).
//  2. The submitter pings a judge's queue until a worker answers, and says why if none
//     does (discovery.go).
//  3. For each job it puts the evidence in the bucket and starts a workflow (submit.go).
//     Each job is a workflow of its own, so no history grows with the campaign
//     (workflow.go).
//  4. The workflow's activity claims the job with a [relay.Note], makes the call and puts
//     the result in the bucket (activity.go). One more workflow spaces a judge's requests
//     over all workers (pace.go).
//  5. The submitter fetches the result. If it has died, the next one does, by the job's
//     ticket (collect.go).
package temporal
