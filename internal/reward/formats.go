package reward

import (
	"fmt"
	"os"

	"github.com/overrule/overrule/internal/base/blob"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/importer/native"
	"github.com/overrule/overrule/internal/importer/trl"
	"github.com/overrule/overrule/internal/importer/verifiers"
	"github.com/overrule/overrule/internal/importer/verl"
)

// decoder reads one run, as [native.Decode] does.
type decoder func(data []byte, blobs blob.Putter, root *os.Root) (*run.Run, label.Label, error)

// decoderOf reads a trainer's rollouts with the code that imports its logs, so that a judge
// sees them in the shape that it was measured on.
func decoderOf(format string) (decoder, error) {
	switch format {
	case "", native.Format.Name:
		return native.Decode, nil
	case trl.Format.Name:
		return native.Layout{Read: trl.Read}.Decode, nil
	case verl.Format.Name:
		return native.Layout{Read: verl.Read}.Decode, nil
	case verifiers.Format.Name:
		return native.Layout{Read: verifiers.Read}.Decode, nil
	}
	return nil, fmt.Errorf("from is %.40q: use trl, verl or verifiers, or leave it out", format)
}
