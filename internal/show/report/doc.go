// Package report puts results into words and tables. Each command has a function here, in
// a file of its name, that takes the command's result and returns a [document.Document].
// The package computes no statistics, and leaves formats and escaping to package document.
//
// # From a result to a document
//
// [Score] is typical. It fills the four parts of a document:
//
//  1. Value is the result itself, for JSON.
//  2. Sheet is one flat table of unrounded values, for CSV (sheets.go).
//  3. Blocks are for people: first the answer and the runs that it rests on (basis.go),
//     then the tables (slice.go, tables.go).
//  4. Warnings are the result's own.
//
// Shares are rounded in numbers.go alone, and counts and costs in package words. A figure
// that has no denominator is "undefined" for people, an empty cell in CSV and null in JSON.
// It is never 0. Judges' names that are too long for a table are shortened in names.go.
//
// [Overview] is the long report. Each of its sections is a method in an overview_*.go file,
// and overview.go lists them in order. [LinkedOverview] is the same for the viewer, where
// each count links to its runs through a [runlist.Filter].
//
// # Adding a figure
//
//  1. Compute it in package measure, as a field of [measure.Slice]. JSON then has it.
//  2. Define its column in columns.go, with rateColumn or countColumn.
//  3. Put the column in the lists there. A rate in rateColumns appears in score, calibrate
//     and panel in every format. A count goes in countColumns and in sheetColumns.
//     The overview shows errorColumns and leniencyColumns.
//  4. Update the golden files of package cli, and read their difference.
//
// Package cli says how a command is added, and package document how a format is.
package report
