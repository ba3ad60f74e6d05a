package document

import (
	"fmt"
	"io"
)

// Format is a value of --format.
type Format string

// The formats.
const (
	Text     Format = "text"
	JSON     Format = "json"
	Markdown Format = "markdown"
	CSV      Format = "csv"
	HTML     Format = "html"
)

// formats has each format's writer, which is in the file of that name.
var formats = []struct {
	name  Format
	write func(io.Writer, *Document) error
}{
	{Text, writeText},
	{JSON, writeJSON},
	{Markdown, writeMarkdown},
	{CSV, writeCSV},
	{HTML, writeHTML},
}

// CommonFormats lists the formats that every command offers: all but HTML.
func CommonFormats() []Format {
	var names []Format
	for _, format := range formats {
		if format.name != HTML {
			names = append(names, format.name)
		}
	}
	return names
}

// Write shows the document in a format.
func (d *Document) Write(w io.Writer, name Format) error {
	for _, format := range formats {
		if format.name == name {
			return format.write(w, d)
		}
	}
	return fmt.Errorf("there is no format %q", name)
}
