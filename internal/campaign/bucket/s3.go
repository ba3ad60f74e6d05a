package bucket

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
	"github.com/minio/minio-go/v7/pkg/s3utils"
)

// transferTimeout ends a request whose connection has gone quiet.
const transferTimeout = 10 * time.Minute

// s3 is a bucket on a server that speaks S3.
type s3 struct {
	client         *minio.Client
	bucket, prefix string
}

func openS3(u *url.URL) (objects, string, error) {
	query := u.Query()
	for name := range query {
		if !slices.Contains([]string{"endpoint", "region", "credentials"}, name) {
			return nil, "", fmt.Errorf("there is no setting %q: "+
				"the settings are endpoint, region and credentials", name)
		}
	}
	if err := s3utils.CheckValidBucketNameStrict(u.Host); err != nil {
		return nil, "", fmt.Errorf("%q is not a bucket's name (%w); "+
			"a server goes in ?endpoint=https://HOST:PORT", u.Host, err)
	}
	endpoint, err := url.Parse(cmp.Or(
		query.Get("endpoint"),
		os.Getenv("AWS_ENDPOINT_URL_S3"),
		os.Getenv("AWS_ENDPOINT_URL"),
		"https://s3.amazonaws.com",
	))
	if err != nil || endpoint.Scheme != "http" && endpoint.Scheme != "https" ||
		endpoint.User != nil || strings.Trim(endpoint.Path, "/") != "" {
		return nil, "", errors.New("the endpoint must be of the form " +
			"https://HOST:PORT or http://HOST:PORT")
	}
	keys, err := credentialsFrom(query.Get("credentials"))
	if err != nil {
		return nil, "", err
	}
	region := cmp.Or(query.Get("region"), os.Getenv("AWS_REGION"), os.Getenv("AWS_DEFAULT_REGION"))
	client, err := minio.New(endpoint.Host, &minio.Options{
		Creds: keys, Secure: endpoint.Scheme == "https", Region: region,
	})
	prefix := strings.Trim(path.Clean("/"+u.Path), "/")
	name := "s3://" + path.Join(u.Host, prefix)
	if query.Has("endpoint") {
		name += "?endpoint=" + endpoint.Scheme + "://" + endpoint.Host
	}
	return &s3{client, u.Host, prefix}, name, err
}

// credentialsFrom asks for the machine's role only when told to, since that
// means calling a metadata address which most machines do not have.
func credentialsFrom(source string) (*credentials.Credentials, error) {
	switch source {
	case "":
		return credentials.NewChainCredentials([]credentials.Provider{
			&credentials.EnvAWS{}, &credentials.FileAWSCredentials{},
		}), nil
	case "role":
		return credentials.NewIAM(""), nil
	}
	return nil, errors.New("credentials can only be role; " +
		"keys go in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY")
}

func (s *s3) read(ctx context.Context, key string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, transferTimeout)
	defer cancel()
	body, _, _, err := minio.Core{Client: s.client}.GetObject(
		ctx, s.bucket, path.Join(s.prefix, key), minio.GetObjectOptions{})
	if minio.ToErrorResponse(err).Code == minio.NoSuchKey {
		return nil, &fs.PathError{Op: "read", Path: key, Err: fs.ErrNotExist}
	}
	if err != nil {
		return nil, err
	}
	defer body.Close()
	return io.ReadAll(body)
}

func (s *s3) write(ctx context.Context, key string, data []byte) error {
	ctx, cancel := context.WithTimeout(ctx, transferTimeout)
	defer cancel()
	_, err := s.client.PutObject(ctx, s.bucket, path.Join(s.prefix, key),
		bytes.NewReader(data), int64(len(data)), minio.PutObjectOptions{})
	return err
}
