package evidence

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/overrule/overrule/internal/base/blob"
	"github.com/overrule/overrule/internal/data/run"
)

// Version is part of every judge's identity. Raise it with any change to what
// is shown of a run, so that verdicts from before and after are never pooled.
const Version = "1"

// Options say how much of a run is shown.
type Options struct {
	HideClaim bool
	Budget    Budget
}

// Budget is the most that is shown of one run. A zero stands for the default.
type Budget struct {
	TextBytes   int
	Screenshots int
	// ImageSide is the longer side of a screenshot, in pixels.
	ImageSide int
}

// WithDefaults fills in what is unset. The default screenshots fit the limits
// of OpenAI, Anthropic and Google alike, so that all judges see the same ones.
func (b Budget) WithDefaults() Budget {
	return Budget{
		TextBytes:   cmp.Or(b.TextBytes, 200_000),
		Screenshots: cmp.Or(b.Screenshots, 20),
		ImageSide:   cmp.Or(b.ImageSide, 2000),
	}
}

// Evidence is the part of a run that a judge may see.
type Evidence struct {
	Instruction  string    `json:"instruction"`
	Steps        []Step    `json:"steps"`
	FinalMessage string    `json:"final_message"`
	Claim        run.Claim `json:"claim"`
	// Files were left behind by the run. ReadFile gives their content.
	Files []run.File `json:"files"`
	Cut   Cut        `json:"cut"`
	// Hash covers all of the above.
	Hash string `json:"-"`

	// fenceCode is in every fence, and nowhere in the run's text.
	fenceCode string
	blobs     blob.Getter
	hidden    *claimText
}

// Step is a step as it is shown.
type Step struct {
	// Number counts from 1, and jumps where steps were cut.
	Number      int          `json:"number"`
	Role        string       `json:"role"`
	Thought     string       `json:"thought,omitzero"`
	Message     string       `json:"message,omitzero"`
	Tool        string       `json:"tool,omitzero"`
	Action      string       `json:"action,omitzero"`
	Observation string       `json:"observation,omitzero"`
	Screenshots []Screenshot `json:"screenshots,omitempty"`
	// ScreenshotsCut counts the step's screenshots that are not shown.
	ScreenshotsCut int `json:"screenshots_cut,omitzero"`
}

// fieldNames names a step's texts, in the order of texts.
var fieldNames = [...]string{"thought", "message", "tool", "action", "observation"}

func (s *Step) texts() [len(fieldNames)]*string {
	return [...]*string{&s.Thought, &s.Message, &s.Tool, &s.Action, &s.Observation}
}

// Build makes the evidence for a run. An error means that the evidence is
// broken, and that the run must not be judged.
func Build(content *run.Content, blobs blob.Getter, options Options) (*Evidence, error) {
	if len(content.Broken) > 0 {
		return nil, fmt.Errorf("part of the run is lost: %s", strings.Join(content.Broken, "; "))
	}
	e := &Evidence{
		Instruction: valid(content.Instruction), FinalMessage: valid(content.FinalMessage),
		Claim: content.Claim, Files: shownFiles(content.Files), blobs: blobs,
	}
	steps := content.Steps
	if options.HideClaim {
		e.FinalMessage, e.Claim = "", run.ClaimNotRecorded
		steps, e.hidden = withoutClaim(content)
	}
	e.Steps = make([]Step, len(steps))
	for i := range steps {
		e.Steps[i] = newStep(i+1, &steps[i])
	}
	budget := options.Budget.WithDefaults()
	e.cutText(budget.TextBytes)
	e.cutScreenshots(budget.Screenshots)
	if err := e.loadScreenshots(budget.ImageSide); err != nil {
		return nil, err
	}
	return e, e.setHash()
}

func newStep(number int, from *run.Step) Step {
	step := Step{
		Number:      number,
		Role:        cmp.Or(string(from.Role), "agent"),
		Thought:     valid(from.Thought),
		Message:     valid(from.Message),
		Tool:        valid(from.Tool),
		Action:      valid(from.Action),
		Observation: valid(from.Observation),
	}
	for _, image := range from.Screenshots {
		step.Screenshots = append(step.Screenshots, Screenshot{Hash: image.Hash})
	}
	return step
}

func valid(text string) string {
	if utf8.ValidString(text) { // many times faster than ToValidUTF8
		return text
	}
	return strings.ToValidUTF8(text, "\uFFFD")
}

// Screenshots counts the images that are shown.
func (e *Evidence) Screenshots() int {
	n := 0
	for i := range e.Steps {
		n += len(e.Steps[i].Screenshots)
	}
	return n
}

// setHash hashes the evidence, and derives fenceCode from the hash.
func (e *Evidence) setHash() error {
	sum := sha256.New()
	// The steps' texts are most of the bytes, and are hashed as they are: quoting them
	// costs more than the hash.
	outline := *e
	outline.Steps = slices.Clone(e.Steps)
	var framed []byte
	for i := range outline.Steps {
		for _, text := range outline.Steps[i].texts() {
			framed = append(binary.AppendUvarint(framed[:0], uint64(len(*text))), *text...)
			sum.Write(framed)
			*text = ""
		}
	}
	if err := json.MarshalWrite(sum, &outline, jsontext.AllowInvalidUTF8(true)); err != nil {
		return err
	}
	e.Hash = hex.EncodeToString(sum.Sum(nil))
	const codeLength = 6
	seed := e.Hash
	for e.mentions(seed[:codeLength]) {
		seed = blob.Hash([]byte(seed))
	}
	e.fenceCode = seed[:codeLength]
	return nil
}

func (e *Evidence) mentions(text string) bool {
	for i := range e.Steps {
		for _, field := range e.Steps[i].texts() {
			if strings.Contains(*field, text) {
				return true
			}
		}
	}
	return strings.Contains(e.Instruction, text) || strings.Contains(e.FinalMessage, text)
}
