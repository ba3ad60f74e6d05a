// Package bucket is storage that several machines share: a folder or an S3
// bucket. It keeps blobs by their hash, and small notes by name.
package bucket

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"time"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/base/blob"
)

// objects keeps bytes under keys with forward slashes. A write is whole or not
// at all, and an absent key is fs.ErrNotExist.
type objects interface {
	read(ctx context.Context, key string) ([]byte, error)
	write(ctx context.Context, key string, data []byte) error
}

// Bucket is a blob.Store. It is safe for concurrent use.
type Bucket struct {
	objects objects
	url     string
}

const urlForms = "give file:///FOLDER or s3://BUCKET/PREFIX"

// Open reaches the bucket at a URL, and makes sure that it can be written and read.
func Open(ctx context.Context, address string) (*Bucket, error) {
	u, err := url.Parse(address)
	if err != nil || u.User != nil || u.Fragment != "" {
		// The address is not quoted, since it may hold a secret.
		return nil, bad.Errorf("--bucket is not a URL, or holds credentials: %s", urlForms)
	}
	b := &Bucket{}
	switch u.Scheme {
	case "file":
		b.objects, b.url, err = openFolder(u)
	case "s3":
		b.objects, b.url, err = openS3(u)
	default:
		err = fmt.Errorf("%q is of no known kind: %s", u.Scheme+":"+u.Path, urlForms)
	}
	if err != nil {
		return nil, bad.Errorf("--bucket: %w", err)
	}
	if err := b.probe(ctx); err != nil {
		return nil, fmt.Errorf("the bucket %s cannot be used: %w", b, err)
	}
	return b, nil
}

// probeTimeout keeps a server that never answers from holding up the start in silence.
const probeTimeout = 30 * time.Second

func (b *Bucket) probe(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	err := b.objects.write(ctx, "overrule.txt",
		[]byte("Evidence and results on their way between Overrule's machines.\n"))
	if err == nil {
		_, err = b.objects.read(ctx, "overrule.txt")
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("it gave no answer within %s", probeTimeout)
	}
	return err
}

// String is the bucket's URL, the same however its folder or prefix was spelt.
func (b *Bucket) String() string { return b.url }

func blobKey(hash string) string { return "blobs/" + hash[:2] + "/" + hash[2:] }

// Put writes a blob even if it is there, so that a rule which expires old objects spares it.
func (b *Bucket) Put(data []byte) (string, error) {
	hash := blob.Hash(data)
	return hash, b.objects.write(context.Background(), blobKey(hash), data)
}

// Get checks the bytes against the hash. An absent blob is fs.ErrNotExist.
func (b *Bucket) Get(hash string) ([]byte, error) {
	if !blob.Valid(hash) {
		return nil, fmt.Errorf("%q is not a blob hash", hash)
	}
	data, err := b.objects.read(context.Background(), blobKey(hash))
	if err == nil && blob.Hash(data) != hash {
		return nil, fmt.Errorf("%s in %s is damaged: its content does not match its name",
			blobKey(hash), b)
	}
	return data, err
}

var noteName = regexp.MustCompile(`^[0-9A-Za-z]{1,64}$`)

func noteKey(name string) (string, error) {
	if !noteName.MatchString(name) {
		return "", fmt.Errorf("%q is not the name of a note", name)
	}
	return "notes/" + name, nil
}

// WriteNote replaces a note, whose name is letters and digits.
func (b *Bucket) WriteNote(ctx context.Context, name string, data []byte) error {
	key, err := noteKey(name)
	if err != nil {
		return err
	}
	return b.objects.write(ctx, key, data)
}

// ReadNote returns fs.ErrNotExist for an absent note.
func (b *Bucket) ReadNote(ctx context.Context, name string) ([]byte, error) {
	key, err := noteKey(name)
	if err != nil {
		return nil, err
	}
	return b.objects.read(ctx, key)
}
