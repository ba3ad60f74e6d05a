package native

import (
	"errors"
	"os"

	"github.com/overrule/overrule/internal/base/blob"
	"github.com/overrule/overrule/internal/data/label"
	"github.com/overrule/overrule/internal/data/run"
	"github.com/overrule/overrule/internal/importer/attach"
	"github.com/overrule/overrule/internal/importer/columns"
)

// Decode is the function [Decode] for one record in this layout. Its content is what
// [ReadLayout] gives for that record in a file. Label is not asked, since it would take a
// trainer's own reward for the truth.
func (f Layout) Decode(
	data []byte, blobs blob.Putter, root *os.Root,
) (*run.Run, label.Label, error) {
	record, err := columns.Parse(data)
	if err != nil {
		return nil, label.Label{}, err
	}
	if !record.IsObject() {
		return nil, label.Label{}, errors.New("a rollout is an object, and this is not one")
	}
	l, err := rewrite(record, record, columns.Binding{}, true)
	if err != nil {
		return nil, label.Label{}, err
	}
	defaults, err := f.Read(record)
	if err != nil {
		return nil, label.Label{}, err
	}
	l.setDefaults(&defaults)
	return l.decode(&attach.Attacher{Blobs: blobs, Root: root, Strict: true})
}
