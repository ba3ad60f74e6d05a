package report

import "github.com/overrule/overrule/internal/show/document"

// These names have moved to package document.
type (
	Document  = document.Document
	Block     = document.Block
	Heading   = document.Heading
	Paragraph = document.Paragraph
	Note      = document.Note
	Table     = document.StringTable
	Sheet     = document.Sheet
	Format    = document.Format
)

// These have moved too.
const (
	Text     = document.Text
	JSON     = document.JSON
	Markdown = document.Markdown
	CSV      = document.CSV
	Schema   = document.Schema
)

// Plain is document.Plain.
func Plain(text string) string { return document.Plain(text) }
