package improve

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/overrule/overrule/internal/audit"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/judge/ask"
	"github.com/overrule/overrule/internal/judge/evidence"
	"github.com/overrule/overrule/internal/study"
)

//go:embed writer.md
var writerFile string

const (
	ourFormat = "Say nothing of how the judge is to format its answer: that is added for you."
	ownFormat = "A program reads the judge's answer, so keep word for word all that the prompt " +
		"says of the answer's format and scale."
	askForPrompt = "Say briefly what the errors share. " +
		"Then give the whole new prompt, once, between <prompt> and </prompt>."

	// batchBytes is the most text of a batch's records, unless the writer's entry allows less.
	batchBytes    = 72_000
	leastRunBytes = 300
	// imageSide is the longer side of the one screenshot that is shown of a run.
	imageSide = 1000
)

// Request is what the writer is asked in one round. It holds only train runs.
type Request struct {
	Round    int
	Prompt   string
	Examples []Example
	// LastRejected says why the last candidate was not tried. It is never a result on dev.
	LastRejected string
}

// Packet lays out a request. The judge's replies are those of the identity that gave the verdicts.
func (w *Writer) Packet(tx *study.Tx, r Request, identity string) (ask.Packet, error) {
	judgeID, _, err := tx.FindJudge(identity)
	if err != nil {
		return ask.Packet{}, err
	}
	format := ourFormat
	if w.subject.HasOwnFormat() {
		format = ownFormat
	}
	// A stored answer is found by its request, which must not vary with a checkout's line endings.
	system := strings.TrimSpace(strings.ReplaceAll(writerFile, "\r\n", "\n")) + "\n- " + format
	packet := ask.Packet{System: system}
	say(&packet, fmt.Sprintf("This is attempt %d. The judge's prompt is now:\n\n"+
		"<present_prompt>\n%s\n</present_prompt>", r.Round, r.Prompt))
	for i, example := range r.Examples {
		say(&packet, fmt.Sprintf("\n\n## Run %d: %s\n\n", i+1, example.heading()))
		if err := w.addExample(&packet, tx, example, judgeID); err != nil {
			return packet, err
		}
	}
	if r.LastRejected != "" {
		say(&packet, "\n\nThe last attempt was thrown away: "+r.LastRejected+".")
	}
	say(&packet, "\n\n"+askForPrompt)
	return packet, nil
}

func (e Example) heading() string {
	switch {
	case e.Passed && e.Successful:
		return "the judge rightly passed a successful run"
	case e.Passed:
		return "the judge WRONGLY PASSED a failed run"
	case e.Successful:
		return "the judge WRONGLY FAILED a successful run"
	}
	return "the judge rightly failed a failed run"
}

func (w *Writer) addExample(packet *ask.Packet, tx *study.Tx, e Example, judgeID int64) error {
	r, err := tx.Run(e.Run)
	if err != nil {
		return err
	}
	checked, err := tx.Label(e.Run)
	if err != nil {
		return err
	}
	reply, err := replyOn(tx, e.Run, judgeID)
	if err != nil {
		return err
	}
	bytes := batchBytes / BatchSize
	if limit := w.judge.Spec.Evidence.TextBytes; limit != nil {
		// Half of it is for the checkers' output and the judge's replies.
		bytes = min(bytes, max(*limit/(2*BatchSize), leastRunBytes))
	}
	shown, err := evidence.Build(&r.Content, tx.Blobs(), evidence.Options{
		HideClaim: w.subject.ClaimHidden,
		Budget:    evidence.Budget{TextBytes: bytes, Screenshots: 1, ImageSide: imageSide},
	})
	if err != nil {
		// The judge cannot have answered on such a run, unless a file was lost since.
		say(packet, "(The record cannot be read.)")
		return nil //nolint:nilerr // the other runs are still worth reading
	}
	page := shown.Page()
	page.ShowAll(evidence.Sections...)
	for _, part := range page.Parts() {
		if part.Image == nil {
			say(packet, part.Text)
		} else if w.judge.Spec.Sees() {
			packet.Parts = append(packet.Parts, part)
		}
	}
	checked.Detail, checked.Expected = shorten(checked.Detail, bytes/3), shorten(checked.Expected, bytes/3)
	say(packet, "\n\n"+audit.StateLabel(label.TruthOf(e.Successful), checked, r)+
		"\n"+audit.QuoteUntrusted("judge_reply", shorten(reply, bytes/3)))
	return nil
}

// replyOn is what a judge wrote in its first trial on a run.
func replyOn(tx *study.Tx, runID, judgeID int64) (string, error) {
	attempts, err := tx.Attempts(runID, judgeID)
	for _, a := range slices.Backward(attempts) {
		if a.Trial != 1 || a.InvalidatedFor != nil {
			continue
		}
		if reply, lost := tx.Blobs().Get(a.Reply); lost == nil {
			return string(reply), err
		}
		return a.Reason, err
	}
	return "", err
}

// say adds text to a packet's last part, unless that is an image.
func say(packet *ask.Packet, text string) {
	if last := len(packet.Parts) - 1; last >= 0 && packet.Parts[last].Image == nil {
		packet.Parts[last].Text += text
	} else {
		packet.Parts = append(packet.Parts, ask.Part{Text: text})
	}
}

func shorten(text string, bytes int) string {
	if len(text) <= bytes {
		return text
	}
	return strings.ToValidUTF8(text[:bytes/2]+"\n[cut]\n"+text[len(text)-bytes/2:], "")
}
