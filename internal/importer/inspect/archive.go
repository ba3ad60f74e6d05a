package inspect

import (
	"archive/zip"
	"cmp"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/klauspost/compress/zstd"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/importer"
	"github.com/overrule/overrule/internal/importer/scan"
)

// isArchive recognises a .eval archive, also one that was renamed to .zip or comes on
// standard input.
func isArchive(t *importer.Tree, name string) bool {
	switch extension := path.Ext(name); {
	case extension == ".eval":
		return true
	case extension != ".zip" && name != t.NamedFile:
		return false
	}
	file, err := t.Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	archive, err := unzip(file)
	return err == nil && slices.ContainsFunc(archive.File, func(member *zip.File) bool {
		return member.Name == "_journal/start.json" || member.Name == "header.json"
	})
}

func unzip(file *os.File) (*zip.Reader, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	return zip.NewReader(file, info.Size())
}

func (l *log) readArchive(r *importer.Reader) error {
	file, err := r.Open(l.name)
	if err != nil {
		return err
	}
	defer file.Close()
	archive, err := unzip(file)
	if err != nil {
		return bad.At(r.DisplayPath(l.name), 0, "this is no whole .eval archive: %w", err)
	}
	archive.RegisterDecompressor(zstd.ZipMethodWinZip, zstd.ZipDecompressor())
	// A sample that was tried again is appended under the same name, and the last counts.
	members := map[string]*zip.File{}
	for _, member := range archive.File {
		members[member.Name] = member
	}
	// A log that was interrupted has only its journal.
	header := cmp.Or(members["header.json"], members["_journal/start.json"])
	if header == nil {
		return bad.At(r.DisplayPath(l.name), 0,
			"this is no Inspect log: the archive has no header.json")
	}
	if err := l.decode(r, header, l); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(members)) {
		if strings.HasPrefix(name, "samples/") && path.Ext(name) == ".json" {
			if err := l.readMember(r, members[name]); err != nil {
				return err
			}
		}
	}
	return nil
}

func (l *log) readMember(r *importer.Reader, member *zip.File) error {
	var s sample
	if err := l.decode(r, member, &s); err != nil {
		return r.Reject(0, err)
	}
	record, err := l.record(r, &s)
	if err != nil {
		return r.Reject(0, err)
	}
	return r.Emit(record)
}

func (l *log) decode(r *importer.Reader, member *zip.File, into any) error {
	shown := r.DisplayPath(l.name) + ", " + member.Name
	if member.UncompressedSize64 > scan.MaxRunBytes {
		return bad.At(shown, 0, "it unpacks to more than the limit of %d MiB", scan.MaxRunBytes>>20)
	}
	text, err := member.Open()
	if err != nil {
		return bad.At(shown, 0, "%w", err)
	}
	defer text.Close()
	return scan.DecodeFile(shown, text, into)
}
