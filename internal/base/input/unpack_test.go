package input

import (
	"bytes"
	"compress/gzip"
	"io"
	"strings"
	"testing"
)

func TestUnpackRefusesWhatIsOutOfProportion(t *testing.T) {
	var member bytes.Buffer
	w := gzip.NewWriter(&member)
	if _, err := w.Write(make([]byte, 1<<20)); err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	for mebibytes, refused := range map[int]bool{3: false, 4000: true} {
		content, err := Unpack(bytes.NewReader(bytes.Repeat(member.Bytes(), mebibytes)))
		if err != nil {
			t.Fatal(err)
		}
		n, err := io.Copy(io.Discard, content)
		if refused && (err == nil || !strings.Contains(err.Error(), "200 times") || n > 257<<20) || !refused && (err != nil || n != 3<<20) {
			t.Errorf("%d MiB: read %d bytes, then %v", mebibytes, n, err)
		}
	}
}
