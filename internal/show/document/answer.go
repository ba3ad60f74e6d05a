package document

// Answer opens a long document with its conclusion and the reasons to doubt it.
type Answer struct {
	// Selection says which runs were measured, and is empty for all.
	Selection string
	// Headline is one sentence, and Details the few that bear it out.
	Headline string
	Details  []string
	// Counts count the runs that it rests on. CountsInWords is the same as a sentence.
	Counts        []Count
	CountsInWords string
	// Scope says what the figures do and do not hold for.
	Scope []string
	// Caveats include the document's warnings, so formats for people do not repeat those.
	Caveats []Caveat
}

// Count is a number of runs, with the words that follow it.
type Count struct {
	Cell
	Of string
}

// Caveat is a reason not to believe an answer.
type Caveat struct {
	Message, Advice string
	// Unsound means that it voids the measurement.
	Unsound bool
}

// Severity is the word that a caveat is listed under.
func (c Caveat) Severity() string {
	if c.Unsound {
		return "Error"
	}
	return "Warning"
}

// CaveatsTitle is the heading above the caveats.
func (*Answer) CaveatsTitle() string { return "Before you believe it" }

func (a *Answer) basic() Blocks {
	basic := Blocks{Heading(a.Headline)}
	for _, sentence := range a.Details {
		basic.Add(Paragraph(sentence))
	}
	basic.Add(Paragraph(a.CountsInWords))
	for _, sentence := range a.Scope {
		basic.Add(Paragraph(sentence))
	}
	if len(a.Caveats) > 0 {
		basic.Add(Heading(a.CaveatsTitle()))
	}
	for _, caveat := range a.Caveats {
		basic.Sayf("%s: %s", caveat.Severity(), caveat.Message)
	}
	return basic
}
