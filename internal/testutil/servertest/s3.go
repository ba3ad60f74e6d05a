package servertest

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
)

// The S3 server's one bucket, and its dummy keys.
const (
	Bucket    = "evals"
	AccessKey = "dummy-access-key"
	SecretKey = "dummy-secret-key"
)

// S3 is a SeaweedFS server.
type S3 struct {
	*Server
	Client *minio.Client
	// sockets are those that it opens outside its folder, and leaves behind.
	sockets []string
}

// URL is a value for --bucket.
func (s *S3) URL(prefix string) string {
	return fmt.Sprintf("s3://%s/%s?endpoint=http://%s", Bucket, prefix, s.Address)
}

// StartS3 starts a server for a test. It refuses any request without the keys.
func StartS3(t testing.TB) *S3 {
	s := &S3{}
	t.Cleanup(func() {
		for _, socket := range s.sockets {
			_ = os.Remove(socket) // not every version opens them
		}
	})
	s.Server = forTest(t, s.start)
	return s
}

func (s *S3) start(programs, dir string) (*Server, error) {
	ports, err := freePorts(8)
	if err != nil {
		return nil, err
	}
	identities := fmt.Sprintf(`{"identities":[{"name":"test",`+
		`"credentials":[{"accessKey":%q,"secretKey":%q}],`+
		`"actions":["Admin","Read","Write","List"]}]}`, AccessKey, SecretKey)
	if err := os.WriteFile(filepath.Join(dir, "s3.json"), []byte(identities), 0o600); err != nil {
		return nil, err
	}
	server := &Server{
		Address: "127.0.0.1:" + ports[0],
		dir:     dir,
		env:     []string{"HOME=" + dir},
		ready:   s.takesAnObject,
		args: []string{
			filepath.Join(programs, "weed"), "server",
			"-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1",
			"-master.telemetry=false", "-master.peers=none", "-master.volumeSizeLimitMB=64",
			"-volume.max=32", "-volume.minFreeSpace=0",
			"-filer", "-filer.localSocket=filer.sock",
			"-s3", "-s3.config=s3.json", "-s3.localSocket=s3.sock", "-s3.port.iceberg=0",
		},
	}
	for i, part := range []string{"s3", "master", "volume", "filer"} {
		port, grpcPort := ports[2*i], ports[2*i+1]
		server.args = append(server.args, "-"+part+".port="+port, "-"+part+".port.grpc="+grpcPort)
		s.sockets = append(s.sockets, fmt.Sprintf("/tmp/seaweedfs-%s-grpc-%s.sock", part, grpcPort))
	}
	s.Client, err = minio.New(server.Address, &minio.Options{
		Creds:      credentials.NewStaticV4(AccessKey, SecretKey, ""),
		Region:     "us-east-1",
		MaxRetries: 1,
	})
	if err != nil {
		return nil, err
	}
	return server, server.Start()
}

func (s *S3) takesAnObject() error {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	// An earlier try may have made the bucket.
	_ = s.Client.MakeBucket(ctx, Bucket, minio.MakeBucketOptions{})
	body := strings.NewReader("yes")
	_, err := s.Client.PutObject(ctx, Bucket, "ready", body, body.Size(), minio.PutObjectOptions{})
	return err
}
