// Package tabular parses users' tables of verdicts and labels into a table.Table.
//
// A table is wide, with a row for each run and the columns NAME_verdict or NAME_score for
// each judge, or long, with a row for each verdict and a column that names the judge.
// [Files] reads either in these steps:
//
//  1. The file's format is detected from its first bytes (detect.go).
//  2. A batchReader cuts the file into batches of rows whose cells are text (batch.go).
//     There is one for CSV (csv.go), JSONL (jsonl.go), JSON arrays (array.go) and Parquet
//     (parquet.go). Batches are parsed concurrently and used in order (stream.go).
//  3. The batch's columns are bound to their roles (bind.go). A [Role] is what a column
//     means, and a [Mapping] gives roles other columns than their defaults (roles.go).
//  4. The builder finds each row's run, and keeps the columns that have one value for
//     each run (builder.go, column.go). It adds each row's verdicts to their judges
//     (verdicts.go, judge.go), reading each from its cells (outcome.go, words.go).
//  5. A file of labels is read in the same way and joined to the runs (join.go).
//  6. The whole is checked (check.go) and turned into the table (table.go).
//
// [Rows] stops after step 2, for callers whose files have columns of their own.
//
// Steps 2 to 4 allocate nothing for each row, since tables have millions. Run
// "go run ./bench/score" before and after a change to them.
package tabular
