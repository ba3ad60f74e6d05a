package release

import (
	"cmp"
	"io"

	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/data/table"
	"github.com/overrule/overrule/internal/data/verdict"
	"github.com/overrule/overrule/internal/judge/ask/agent"
)

// logLine is one answer of a judge. It has no key that import would take for a verdict.
type logLine struct {
	run.Key
	Judge string `json:"judge"`
	Trial int    `json:"trial"`
	// Scored is false for a trial that selected the run, where a fresh one counts in its place.
	Scored     bool           `json:"scored"`
	Prompt     string         `json:"prompt"`
	Reply      string         `json:"reply"`
	Transcript string         `json:"transcript,omitzero"`
	Tokens     verdict.Tokens `json:"tokens"`
	Canary     string         `json:"canary"`
}

func (p *part) writeLogs(w io.Writer) error {
	for _, j := range p.rows.Judges {
		judgeID, _, err := p.tx.FindJudge(j.Identity)
		for row := 0; row < len(p.items) && err == nil; row++ {
			err = p.writeAttempts(w, j, judgeID, row)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *part) writeAttempts(w io.Writer, j *table.Judge, judgeID int64, row int) error {
	attempts, err := p.tx.Attempts(p.items[row].id, judgeID)
	if err != nil {
		return err
	}
	for _, a := range attempts {
		if a.Retry || a.InvalidatedFor != nil || a.Prompt == "" {
			continue
		}
		line := logLine{
			Key: p.items[row].run.Key, Judge: j.Name.String(), Trial: a.Trial,
			Tokens: a.Usage.Tokens, Canary: p.Canary,
		}
		for i, to := j.Verdicts(row); i < to; i++ {
			line.Scored = line.Scored || j.TrialOf(i) == a.Trial
		}
		err := cmp.Or(
			p.readText(&line.Prompt, a.Prompt),
			p.readText(&line.Reply, a.Reply),
			p.readText(&line.Transcript, a.Logs[agent.TranscriptLog]),
		)
		if err != nil {
			return err
		}
		if err := writeLine(w, line); err != nil {
			return err
		}
	}
	return nil
}

// readText sets text to a stored blob, and leaves it alone if the hash is empty.
func (p *part) readText(text *string, hash string) error {
	if hash == "" {
		return nil
	}
	data, err := p.tx.Blobs().Get(hash)
	*text = string(data)
	return err
}
