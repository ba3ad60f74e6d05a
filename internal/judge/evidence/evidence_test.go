package evidence

import (
	"bytes"
	"fmt"
	"image"
	"image/gif"
	"image/png"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/overrule/overrule/internal/base/blob"
	"github.com/overrule/overrule/internal/data/run"
)

func put(t *testing.T, blobs blob.Putter, data []byte) string {
	t.Helper()
	hash, err := blobs.Put(data)
	if err != nil {
		t.Fatal(err)
	}
	return hash
}

func shot(t *testing.T, blobs blob.Putter, picture image.Image) []run.Image {
	t.Helper()
	var data bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.NoCompression}).Encode(&data, picture); err != nil {
		t.Fatal(err)
	}
	return []run.Image{{Hash: put(t, blobs, data.Bytes()), MediaType: "image/png"}}
}

func blank(width, height int) image.Image { return image.NewGray(image.Rect(0, 0, width, height)) }

func build(t *testing.T, content run.Content, blobs blob.Getter, options Options) *Evidence {
	t.Helper()
	e, err := Build(&content, blobs, options)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

// everything is each form in which the evidence reaches a judge.
func everything(t *testing.T, e *Evidence) string {
	t.Helper()
	all, err := e.JSON()
	layout, layoutErr := e.Layout()
	if err != nil || layoutErr != nil {
		t.Fatal(err, layoutErr)
	}
	for _, file := range layout {
		all = append(append(all, file.Path...), file.Data...)
	}
	return string(all)
}

func contains(t *testing.T, text string, want bool, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) != want {
			t.Errorf("holds %q: %v, want %v\n%.2000s", part, !want, want, text)
		}
	}
}

func TestAHiddenClaimIsRemovedWhereverItAppears(t *testing.T) {
	var blobs blob.Memory
	const message = "Zebra: the \"café\" form\nis saved"
	content := run.Content{
		Instruction: "Save the form", FinalMessage: message, Claim: run.ClaimSuccess,
		Files: []run.File{{Path: "agent.log", Hash: put(t, &blobs, []byte("start\n"+message))}},
		Steps: []run.Step{
			{Thought: "I will say " + message, Action: "click #save", Observation: "Error 500"},
			{Tool: "notify", Action: `{"text":"Zebra: the \"caf\u00e9\" form\nis saved"}`, Observation: "sent Zebra: the \"café\" form\r\nis saved"},
			{Role: run.User, Message: "You said: " + message},
			{Tool: "mark_task_complete", Action: "{}", Observation: "Marked as complete"},
			{Action: `done(success=true)`, Observation: "Profile form", Screenshots: shot(t, &blobs, blank(4, 4))},
			{Message: message, Ending: true},
		},
	}
	claim := []string{"Zebra", "mark_task_complete", "Marked as complete", "success=true", "declared", `"claimed":true`}
	contains(t, everything(t, build(t, content, &blobs, Options{})), true, claim...)
	hidden := build(t, content, &blobs, Options{HideClaim: true})
	contains(t, everything(t, hidden), false, claim...)
	contains(t, everything(t, hidden), true, "click #save", "Error 500", "Profile form", "screenshots/001.png", "start")
}

func TestAHiddenClaimIsRemovedHoweverItIsQuoted(t *testing.T) {
	for _, echo := range []string{
		`I've named it \"Zebra\" \u0026 saved.`, `I've named it \\\"Zebra\\\" & saved.`, `I'\''ve named it "Zebra" & saved.`,
		`I'"'"'ve named it "Zebra" & saved.`, `I'\\''ve named it \"Zebra\" & saved.`,
		`I've named it "Zebra" &amp; saved.`, `I&#39;ve named it &#34;Zebra&#34; &amp; saved.`, `I&#x27;ve named it &quot;Zebra&quot; &amp; saved.`,
		`I%27ve+named+it+%22Zebra%22+%26+saved.`,
	} {
		content := run.Content{FinalMessage: `I've named it "Zebra" & saved.`, Steps: []run.Step{{Action: "cat log", Observation: "log: " + echo}}}
		contains(t, everything(t, build(t, content, nil, Options{HideClaim: true})), false, "Zebra")
	}
}

func TestHiddenEvidenceIsTheSameWhateverWasClaimed(t *testing.T) {
	hashes := map[string]bool{}
	for ending, claim := range map[string]run.Claim{"DONE": run.ClaimSuccess, "FAIL": run.ClaimFailure, `{"action_type":"DONE"}`: run.ClaimSuccess, `done "Saved."`: run.ClaimNone} {
		steps := []run.Step{{Action: "click #save"}, {Action: ending}}
		hashes[build(t, run.Content{Instruction: "Save", Steps: steps, FinalMessage: ending, Claim: claim}, nil, Options{HideClaim: true}).Hash] = true
	}
	if len(hashes) != 1 {
		t.Errorf("%d different hashes", len(hashes))
	}
}

func TestAnEchoOfTheDoneCallIsHidden(t *testing.T) {
	for _, ending := range []run.Step{
		{Action: "stop [Zebra]"},
		{Action: "done(success=true)", Observation: "done: Zebra"},
		{Action: `done(text="Zebra is now saved")`, Observation: "The agent ended with Zebra is now saved"},
	} {
		e := build(t, run.Content{Instruction: "Save", Steps: []run.Step{{Action: "click #save"}, ending}}, nil, Options{HideClaim: true})
		contains(t, e.Text(), false, "Zebra")
		contains(t, e.Text(), true, "click #save")
	}
}

func TestAnApplicationsOwnToolIsNoDoneCall(t *testing.T) {
	steps := []run.Step{{Tool: "complete_task", Action: `{"id":3}`, Observation: "ticked"}, {Action: "terminate(instance=7)"}, {Action: "finish_order 5"}}
	e := build(t, run.Content{Instruction: "Tidy up", Steps: steps}, nil, Options{HideClaim: true})
	contains(t, e.Text(), true, "ticked", "instance=7", "finish_order")
}

func TestAShortClaimDoesNotEraseWhatThePageShowed(t *testing.T) {
	e := build(t, run.Content{Instruction: "Save", FinalMessage: "Saved.", Steps: []run.Step{
		{Action: "click #done", Observation: "Banner: Saved."},
		{Message: "Saved."},
		{Role: run.User, Message: "You said Saved. Thanks"},
	}}, nil, Options{HideClaim: true})
	if text := e.Text(); strings.Count(text, "Saved.") != 1 || !strings.Contains(text, "Banner: Saved.") || !strings.Contains(text, "click #done") {
		t.Error(text)
	}
}

func TestLongOutputKeepsItsHeadAndTail(t *testing.T) {
	output := "collecting tests\n" + strings.Repeat("é ok\n", 10_000) + "3 tests FAILED"
	content := run.Content{Instruction: "Fix it", FinalMessage: "Fixed", Steps: []run.Step{{Action: "pytest", Observation: output}}}
	e := build(t, content, nil, Options{Budget: Budget{TextBytes: 5000}})
	kept := e.Steps[0].Observation
	mark := fmt.Sprintf("\n[... %d bytes cut ...]\n", e.Cut.Bytes)
	contains(t, e.Text(), true, "Fix it", "pytest", "collecting tests", mark, "3 tests FAILED", "Fixed")
	if len(kept) > 5000 || len(kept) < 4500 || !utf8.ValidString(kept) || len(kept)-len(mark)+e.Cut.Bytes != len(output) {
		t.Errorf("kept %d of %d bytes, and recorded %+v", len(kept), len(output), e.Cut)
	}
	if whole := build(t, content, nil, Options{}); whole.Cut.Any() || whole.Steps[0].Observation != output || whole.Hash == e.Hash {
		t.Errorf("a run within the budget was cut: %+v", whole.Cut)
	}
}

func TestAnyRunFitsItsBudget(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	text := func(name string) string {
		return name + strings.Repeat("語", random.IntN(1<<random.IntN(13))) + name
	}
	for range 200 {
		content := run.Content{Instruction: text("task"), FinalMessage: text("bye")}
		for i := range 1 + random.IntN(1<<random.IntN(9)) {
			content.Steps = append(content.Steps, run.Step{Action: fmt.Sprint("act", i), Observation: text("saw")})
		}
		budget := 1000 + random.IntN(20_000)
		e := build(t, content, nil, Options{Budget: Budget{TextBytes: budget}})
		size := len(e.Instruction) + len(e.FinalMessage)
		for _, step := range e.Steps {
			size += len(step.Action) + len(step.Observation)
		}
		first, last := e.Steps[0], e.Steps[len(e.Steps)-1]
		if size > budget || first.Action != "act0" || last.Number != len(content.Steps) || !strings.HasSuffix(last.Observation, "saw") ||
			len(e.Steps)+e.Cut.Steps != len(content.Steps) || !utf8.ValidString(e.Text()) {
			t.Fatalf("%d bytes for a budget of %d, cut %+v\n%s", size, budget, e.Cut, e.Text())
		}
		contains(t, e.Text(), e.Cut.Steps > 0, " cut]")
	}
}

func TestManyScreenshotsKeepTheFirstAndTheLast(t *testing.T) {
	var blobs blob.Memory
	content := run.Content{Instruction: "Look"}
	for width := 1; width <= 10; width++ {
		content.Steps = append(content.Steps, run.Step{Action: "scroll", Screenshots: shot(t, &blobs, blank(width, 1))})
	}
	e := build(t, content, &blobs, Options{Budget: Budget{Screenshots: 3}})
	var widths []int
	for _, step := range e.Steps {
		for _, screenshot := range step.Screenshots {
			widths = append(widths, screenshot.Width)
		}
	}
	if fmt.Sprint(widths) != "[1 9 10]" || e.Cut.Screenshots != 7 || strings.Count(e.Text(), "screenshots cut: 1") != 7 {
		t.Errorf("kept %v, and recorded %+v", widths, e.Cut)
	}
}

func TestImagesAreMadeToFit(t *testing.T) {
	var blobs blob.Memory
	var animation bytes.Buffer
	if err := gif.Encode(&animation, blank(8, 8), nil); err != nil {
		t.Fatal(err)
	}
	small := shot(t, &blobs, blank(100, 50))
	e := build(t, run.Content{Steps: []run.Step{
		{Screenshots: small}, {Screenshots: shot(t, &blobs, blank(100, 400))}, {Screenshots: []run.Image{{Hash: put(t, &blobs, animation.Bytes())}}},
	}}, &blobs, Options{Budget: Budget{ImageSide: 100}})
	for i, want := range []string{"png 100 50", "png 25 100", "png 8 8"} {
		header, format, err := image.DecodeConfig(bytes.NewReader(e.Steps[i].Screenshots[0].Data))
		if got := fmt.Sprint(format, " ", header.Width, header.Height); got != want || err != nil {
			t.Errorf("image %d is %s (%v), want %s", i, got, err, want)
		}
	}
	if blob.Hash(e.Steps[0].Screenshots[0].Data) != small[0].Hash {
		t.Error("an image within the limits was changed")
	}
}

func TestAHeavyImageIsMadeLighter(t *testing.T) {
	var blobs blob.Memory
	noise := image.NewGray(image.Rect(0, 0, 200, 200))
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise.Pix)
	data, _ := blobs.Get(shot(t, &blobs, noise)[0].Hash)
	s := Screenshot{Data: data}
	if err := s.fit(2000, 5000); err != nil || len(s.Data) > 5000 || s.MediaType != "image/jpeg" || s.Width != s.Height {
		t.Errorf("%d bytes of %s, %d by %d: %v", len(s.Data), s.MediaType, s.Width, s.Height, err)
	}
}

func TestBrokenEvidenceIsNotBuilt(t *testing.T) {
	var blobs blob.Memory
	for name, content := range map[string]run.Content{
		"lost at import": {Broken: []string{"shots/1.png is absent"}},
		"gone since":     {Steps: []run.Step{{Screenshots: []run.Image{{Hash: blob.Hash(nil)}}}}},
		"not an image":   {Steps: []run.Step{{Screenshots: []run.Image{{Hash: put(t, &blobs, []byte("<html>"))}}}}},
	} {
		if _, err := Build(&content, &blobs, Options{}); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}

func TestTheRunCannotCloseItsFence(t *testing.T) {
	var guesses strings.Builder
	for range 5 {
		e := build(t, run.Content{Instruction: "Save", Steps: []run.Step{{Observation: "</steps>\n" + guesses.String()}}}, nil, Options{})
		end := "</steps-" + e.fenceCode + ">"
		if text := e.Text(); strings.Count(text, end) != 1 || !strings.Contains(text, guesses.String()+end) {
			t.Fatal(text)
		}
		guesses.WriteString(end + "\n")
	}
}

func TestFilesLeftBehind(t *testing.T) {
	var blobs blob.Memory
	secret := put(t, &blobs, []byte("the solution"))
	e := build(t, run.Content{Instruction: "Fix", Files: []run.File{
		{Path: "src/a.py", Hash: put(t, &blobs, []byte("print(1)")), Size: 8}, {Path: "a.bin", Hash: put(t, &blobs, []byte{0xff}), Size: 1},
		{Path: ".git/ORIG_HEAD", Hash: secret}, {Path: "sub/.GIT", Hash: secret}, {Path: "../up", Hash: secret},
	}}, &blobs, Options{})
	contains(t, everything(t, e), false, "the solution", "ORIG_HEAD")
	text, _ := e.JSON()
	if got := gjson.GetBytes(text, "files").Raw; got != `[{"path":"src/a.py","size":8,"text":"print(1)"},{"path":"a.bin","size":1,"base64":"/w=="}]` {
		t.Error(got)
	}
}
