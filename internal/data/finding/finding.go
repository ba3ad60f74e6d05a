// Package finding defines the reasons to read a result with care. Warnings, the findings
// of a check and the breaks in a history are all of one type, and codes.go lists their topics.
package finding

import (
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/overrule/overrule/internal/data/run"
)

// Finding is one reason to read a result with care. Scripts rely on Code.
type Finding struct {
	Code     Code     `json:"code"`
	Severity Severity `json:"severity"`
	// Judge is set when only that judge's figures are affected.
	Judge string `json:"judge,omitzero"`
	// Message is one line, for all the runs and judges that it concerns.
	Message string `json:"message"`
	Advice  string `json:"advice"`
	// Examples are a few of those runs.
	Examples []run.Key `json:"examples,omitempty"`
	// Subject is set if a study is to keep the finding of an import.
	Subject Subject `json:"-"`
}

// Newf makes a finding with the severity and the advice of its code.
func Newf(code Code, format string, args ...any) Finding {
	kind := kinds[code]
	return Finding{
		Code: code, Severity: kind.Severity, Advice: kind.Advice, Subject: subjects[code],
		Message: fmt.Sprintf(format, args...),
	}
}

// About marks the finding as one that bears on that judge alone.
func (f Finding) About(judge string) Finding {
	f.Judge = judge
	return f
}

// KeptAs gives the finding another subject than that of its code.
func (f Finding) KeptAs(subject Subject) Finding {
	f.Subject = subject
	return f
}

// Same reports whether two findings say the same thing.
func (f Finding) Same(other Finding) bool {
	return f.Code == other.Code && f.Message == other.Message
}

// List is the findings that travel with a result, in the order in which they arose
// and without repeats.
type List []Finding

// Addf adds one finding.
func (l *List) Addf(code Code, format string, args ...any) {
	l.Add(Newf(code, format, args...))
}

// Add adds the findings that the list does not hold yet.
func (l *List) Add(findings ...Finding) {
	for _, f := range findings {
		if !slices.ContainsFunc(*l, f.Same) {
			*l = append(*l, f)
		}
	}
}

// Has reports whether any finding has the code.
func (l List) Has(code Code) bool {
	return slices.ContainsFunc(l, func(f Finding) bool { return f.Code == code })
}

// Without is the list less the findings that have one of the codes.
func (l List) Without(codes ...Code) List {
	return slices.DeleteFunc(slices.Clone(l), func(f Finding) bool {
		return slices.Contains(codes, f.Code)
	})
}

// Only is the findings that have one of the codes.
func (l List) Only(codes ...Code) List {
	return slices.DeleteFunc(slices.Clone(l), func(f Finding) bool {
		return !slices.Contains(codes, f.Code)
	})
}

// Concerning is the list less the findings about judges other than those.
func (l List) Concerning(judges []string) List {
	return slices.DeleteFunc(slices.Clone(l), func(f Finding) bool {
		return f.Judge != "" && !slices.Contains(judges, f.Judge)
	})
}

// Affect reports whether any finding bears on a judge's figures, or for "" on an agent's.
func (l List) Affect(judge string) bool {
	return slices.ContainsFunc(l, func(f Finding) bool { return f.Judge == "" || f.Judge == judge })
}

// Brief is the short form of a finding that goes beside a result, with no severity or advice.
type Brief struct {
	Code    Code   `json:"code"`
	Judge   string `json:"judge,omitzero"`
	Message string `json:"message"`
}

// MarshalJSONTo writes each finding as a Brief.
func (l List) MarshalJSONTo(encoder *jsontext.Encoder) error {
	list := make([]Brief, len(l))
	for i, f := range l {
		list[i] = Brief{f.Code, f.Judge, f.Message}
	}
	return json.MarshalEncode(encoder, list)
}
