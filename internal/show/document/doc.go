// Package document is the one model of a command's output, and the formats that write it.
// It knows nothing of judges: package report decides what a document says.
//
// # From a document to bytes
//
// A [Document] holds one result in three forms, and [Document.Write] takes the one that a
// [Format] needs:
//
//   - JSON writes Value, after the [Schema] number and the warnings.
//   - CSV writes Sheet, or else the first table.
//   - Text, Markdown and HTML write Blocks and Details. [Document.Brief] cuts a document to
//     its answer and three warnings, which is what text has without --details.
//
// Four blocks are basic: [Heading], [Paragraph], [Note] and [Table]. The others, such as
// [Section], [Answer] and the charts, can each reduce themselves to basic ones (block.go).
// Text and Markdown write only basic blocks. HTML has a template for every block in html/,
// and the viewer puts the same templates inside its own pages (see [Templates]).
//
// Every string in a document is plain text and may come from a user's file. Each format
// but JSON passes it through [Plain], and then escapes its own markup.
//
// # Adding a format
//
//  1. Write a func(io.Writer, *Document) error in a file of the format's name. For people,
//     range over the basic blocks as markdown.go does.
//  2. Name it, and list it in formats (format.go). Every command then accepts it.
//  3. Add it to the help and the error of --format in package cli, and to the tests here.
//
// # Adding a block
//
// Give it a basic method, which is all that text and Markdown need. For HTML, add a function
// that picks it out to [Templates], and a line to the "block" template.
package document
