// Package importer defines how a format of runs is read. Each format is a package
// below this one, and package load runs them and stores what they read.
//
// An import goes through these steps:
//
//  1. [OpenTree] lists the folder that the user named, or the one file.
//  2. Each [Format] in turn looks through [Tree.Available] for files of its own, by
//     their names or by their [Shape], and returns them as [Source] values. It calls
//     [Tree.Take] on every file that it will read or that reveals an outcome. A taken
//     file is neither offered to a later format nor attached to a run, so it cannot
//     reach a judge.
//  3. Each source is read with a [Reader], which opens files without leaving the tree.
//     Package scan decodes JSON as other programs write it, package chat turns messages
//     into steps, and package attach stores screenshots and files.
//  4. The source passes each run and its label to the [Sink] as a [Record]. It rejects
//     a run that cannot be read, and goes on with the next.
//
// To add a format, write a package that exports a Format, and add that to the list in
// load/formats.go. Package tau is a short one to start from. The tests of package load
// then require an example of the format in load/testdata/NAME.txtar.
//
// Tables of verdicts and labels hold no runs. Package tabular reads them.
package importer
