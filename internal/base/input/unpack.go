package input

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/klauspost/compress/gzip"
)

// A gzip file may unpack to alwaysAllowedBytes, or to maxRatio times its size if that is more.
const (
	alwaysAllowedBytes = 256 << 20
	maxRatio           = 200
)

// UnpackedName is a file's name without the ending that says it is packed.
func UnpackedName(name string) string { return strings.TrimSuffix(name, ".gz") }

// Extension is that of a file's content, in lower case: ".csv" for "Runs.CSV.gz".
func Extension(name string) string { return path.Ext(UnpackedName(strings.ToLower(name))) }

// Unpack gives r's content, unpacked if it is gzipped. Reading fails once the
// content is out of all proportion to the packed size.
func Unpack(r io.Reader) (*bufio.Reader, error) {
	packed := &counter{Reader: r}
	buffered := bufio.NewReader(packed)
	magic, err := buffered.Peek(2)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if string(magic) != "\x1f\x8b" {
		return buffered, nil
	}
	content, err := gzip.NewReader(buffered)
	if err != nil {
		return nil, damaged(err)
	}
	return bufio.NewReader(&unpacker{packed: packed, content: counter{Reader: content}}), nil
}

type counter struct {
	io.Reader
	count int64
}

func (c *counter) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.count += int64(n)
	return n, err
}

type unpacker struct {
	packed  *counter
	content counter
}

func (u *unpacker) Read(p []byte) (int, error) {
	if u.content.count > max(alwaysAllowedBytes, maxRatio*u.packed.count) {
		return 0, fmt.Errorf(
			"the file unpacks to more than the limit of %d times its size: unpack it first",
			maxRatio)
	}
	n, err := u.content.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = damaged(err)
	}
	return n, err
}

func damaged(err error) error {
	return fmt.Errorf("the gzip file is damaged or cut short: %w", err)
}
