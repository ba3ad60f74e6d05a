// Package web is the viewer: a study's overview, its runs and its audit queue, served to a
// browser on this machine. Every view is a URL. The package computes no statistics.
//
// # From a request to a page
//
//  1. The guard refuses requests that do not name this machine, and writes from other
//     sites. It also sets the content security policy (guard.go).
//  2. The routes pick a handler (web.go).
//  3. The handler takes a snapshot: the [workspace.Summary] of the chosen runs, which is
//     kept until the study changes (snapshot.go).
//  4. It reads any texts that the page shows from the study, and fills a struct.
//  5. That struct and a file of templates/ make the page. A handler's error becomes a page
//     too, with the status 400 for bad input (render.go).
//
// The page's script then asks /status now and then, to follow a running judge.
//
// # The pages
//
//   - / is [report.LinkedOverview], whose counts link to lists (overview.go).
//   - /errors is [report.LinkedErrors]: one judge's errors, and what they share (errors.go).
//   - /runs lists the runs that a [runlist.Filter] chooses (filter.go, list.go, form.go).
//   - /runs/N is one run with its label and verdicts (run.go, verdicts.go). Below it is
//     each attempt, with all that was sent and came back (attempt.go).
//   - /review is the audit queue. It hides the judges until a person has ruled (review.go,
//     queue_place.go).
//   - /label is the same page for a labeller, with nothing but what the run did. It takes no
//     snapshot, and the other pages lead to it until the sample is finished (labelling.go).
//     Only these two write to the study.
//
// Whatever came from a run or a judge is untrusted. A template passes it through "plain" or
// "lines", and stored bytes are sent only by serveStored (stored.go).
//
// # Adding to the viewer
//
// A figure needs nothing here: add it to the overview, as package report describes. A filter
// is a field of [runlist.Filter], a step in filter.go and a field in form.go. A page is a
// handler, a template and a line in the routes.
package web
