// Package table holds runs and their verdicts in columns. Every figure is computed from this
// one shape, whether it came from a file or from a study. Columns keep a million runs small
// in memory and quick to read.
//
// A table is built and used in these steps:
//
//  1. A reader adds one row to a [Table] for each run. Only the id and the label are
//     required. Text that runs are grouped by goes into a [Column], as codes into a dictionary.
//  2. A [JudgeBuilder] takes one judge's verdicts in any order, and sorts them into a [Judge].
//     A run has any number of verdicts, so a judge's slices are indexed by verdict and not by
//     row. [Judge.Verdicts] gives the range that belongs to a row.
//  3. Scores become passes and fails at the default threshold. The raw scores are kept, so
//     [Judge.ApplyThreshold] can decide them again.
//  4. [Table.Splits] puts each run in the calibration or the test half. [Table.FitOn] marks
//     the runs that a judge was fitted on, which must not count in its figures.
//  5. [Table.Select] and [Table.Take] give a table of fewer runs or judges. The result may
//     share memory with the original.
//
// Package measure then reads the table, and never changes it.
//
// # Unknown values
//
// Unknown is never stored as a plausible value. A slice that the input says nothing of is nil,
// a nil [Column] reads as empty text, and [Numbers] records which entries are known. A run that
// was not judged has no verdicts, while a failed attempt is a missing verdict with a cause.
package table
