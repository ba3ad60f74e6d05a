// Package load works out what a user's files and folders hold, and stores it in a study.
//
// [Import] takes each path through these steps, in one transaction:
//
//  1. Every format in the list is asked for its sources in the path (formats.go).
//  2. A few sources are read at a time, and their runs come back in order (read.go).
//     Files that match --files are attached to each run as it is read (files.go).
//  3. Each run is stored with its label (path.go). A broken run in a folder is listed in
//     the summary. A broken run in a file that the user named fails the whole file.
//  4. Each file that no format took is reported as damaged, queued as a table, or
//     passed over with a reason (summary.go). The warnings are gathered (warnings.go).
//
// Tables of verdicts and labels come last, each in its own transaction (table.go), so
// that their rows find the runs of the same import. A run that is both in a file of runs
// and in a table is counted once (count.go).
package load
