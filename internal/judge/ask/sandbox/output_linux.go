package sandbox

import "fmt"

// output keeps the first maxOutputBytes of a stream and counts the rest.
type output struct {
	kept    []byte
	dropped int64
}

func (o *output) Write(p []byte) (int, error) {
	n := min(len(p), maxOutputBytes-len(o.kept))
	o.kept = append(o.kept, p[:n]...)
	o.dropped += int64(len(p) - n)
	return len(p), nil
}

func (o *output) bytes() []byte {
	if o.dropped > 0 {
		return fmt.Appendf(o.kept, "\n[%d more bytes were not kept]\n", o.dropped)
	}
	return o.kept
}
